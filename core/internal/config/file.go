package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/zclconf/go-cty/cty"

	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

type fileBlock struct {
	Zone      *hcl.Attribute `hcl:"zone"`
	DateOrder *hcl.Attribute `hcl:"date_order"`
	Units     *hcl.Attribute `hcl:"units"`
	DataDir   *hcl.Attribute `hcl:"data_dir"`
	Home      *hcl.Attribute `hcl:"home"`
	KeepMail  *hcl.Attribute `hcl:"keep_mail"`

	WaitingEntry bool `hcl:"waiting_entry,optional"`

	Chamber *chamberBlock `hcl:"chamber,block"`
	Senders *sendersBlock `hcl:"senders,block"`
	Web     *webBlock     `hcl:"web,block"`
	Feed    *listenBlock  `hcl:"feed,block"`
	SMTP    *smtpBlock    `hcl:"smtp,block"`
	Rules   []ruleBlock   `hcl:"rule,block"`
	Tools   []toolBlock   `hcl:"tool,block"`

	Credentials []credentialBlock `hcl:"credential,block"`
}

type chamberBlock struct {
	Backend    *hcl.Attribute `hcl:"backend"`
	Snapshot   *bool          `hcl:"snapshot"`
	PoolMemory *hcl.Attribute `hcl:"pool_memory"`
}

type sendersBlock struct {
	Trusted    *hcl.Attribute `hcl:"trusted"`
	Ignored    *hcl.Attribute `hcl:"ignored"`
	AuthservID string         `hcl:"authserv_id,optional"`
}

type listenBlock struct {
	Listen *hcl.Attribute `hcl:"listen"`
}

type webBlock struct {
	Listen *hcl.Attribute `hcl:"listen"`
	URL    *hcl.Attribute `hcl:"url"`
}

type smtpBlock struct {
	Listen     *hcl.Attribute `hcl:"listen"`
	Recipients *hcl.Attribute `hcl:"recipients"`
	LMTP       bool           `hcl:"lmtp,optional"`
	BehindMTA  bool           `hcl:"behind_mta,optional"`
}

type point struct {
	Lat float64 `cty:"lat"`
	Lon float64 `cty:"lon"`
}

func (p point) value() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"lat": cty.NumberFloatVal(p.Lat), "lon": cty.NumberFloatVal(p.Lon)})
}

func (d *decoder) file(body hcl.Body) {
	var file fileBlock
	d.add(gohcl.DecodeBody(body, nil, &file))
	d.user(file)
	d.storage(file)
	d.chamber(cmp.Or(file.Chamber, &chamberBlock{}))
	for _, block := range file.Credentials {
		d.credential(block)
	}
	d.daemon(file)
	d.config.WaitingEntry = file.WaitingEntry
	for _, block := range file.Rules {
		d.rule(block)
	}
	d.tools(file.Tools)
}

// user reads where the user lives, which the rest of the file may refer to.
func (d *decoder) user(file fileBlock) {
	c := d.config
	c.Zone = machineZone()
	parse(d, file.Zone, &c.Zone, ParseZone)
	var units string
	c.DateOrder, units = customs(c.Zone)
	parse(d, file.DateOrder, &c.DateOrder, ParseDateOrder)
	parse(d, file.Units, &units, choice("metric", "imperial"))

	home := cty.NullVal(point{}.value().Type())
	read(d, file.Home, func(p *point) error {
		if p == nil {
			return nil
		}
		if math.Abs(p.Lat) > 90 || math.Abs(p.Lon) > 180 {
			return errors.New("lat runs from -90 to 90, and lon from -180 to 180")
		}
		home = p.value()
		return nil
	})
	d.scope = &hcl.EvalContext{Variables: map[string]cty.Value{
		"zone": cty.StringVal(c.Zone.String()), "units": cty.StringVal(units), "home": home,
	}}
}

// ParseZone looks up an IANA time zone.
func ParseZone(name string) (*time.Location, error) {
	if err := (sdk.Zone{Name: name}).Check(); err != nil {
		return nil, err
	}
	return time.LoadLocation(name)
}

// ParseDateOrder accepts "mdy" and "dmy".
func ParseDateOrder(text string) (sdk.DateOrder, error) {
	return choice(sdk.MonthFirst, sdk.DayFirst)(text)
}

func (d *decoder) storage(file fileBlock) {
	c := d.config
	c.KeepMail = 30 * 24 * time.Hour
	parse(d, file.KeepMail, &c.KeepMail, ParseDuration)
	parse(d, file.DataDir, &c.DataDir, d.path)

	var err error
	standard := cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share") + "/emaildrop"
	if c.DataDir, err = expand(".", cmp.Or(os.Getenv("EMAILDROP_DATA_DIR"), c.DataDir, standard)); err != nil {
		d.failOutside("No data folder", fmt.Errorf("%w; set data_dir or $EMAILDROP_DATA_DIR", err))
	}
}

func (d *decoder) failOutside(summary string, detail error) {
	d.add(hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail.Error()}})
}

func (d *decoder) chamber(block *chamberBlock) {
	c := &d.config.Chamber
	*c = Chamber{Backend: "auto", Snapshot: block.Snapshot == nil || *block.Snapshot, PoolMemory: 1536 << 20}
	backend := choice("auto", "vz", "qemu", "bwrap")
	parse(d, block.Backend, &c.Backend, backend)
	parse(d, block.PoolMemory, &c.PoolMemory, parseSize)

	var err error
	if c.Backend, err = backend(cmp.Or(os.Getenv("EMAILDROP_BACKEND"), c.Backend)); err != nil {
		d.failOutside("Invalid $EMAILDROP_BACKEND", err)
	}
}

func (d *decoder) daemon(file fileBlock) {
	c := d.config
	c.Web.Listen = "127.0.0.1:8725"
	if file.Web != nil {
		parse(d, file.Web.Listen, &c.Web.Listen, parseLoopback)
		parse(d, file.Web.URL, &c.Web.URL, parseOrigin)
	}
	if file.Feed != nil {
		c.Feed.Listen = "127.0.0.1:8726"
		parse(d, file.Feed.Listen, &c.Feed.Listen, parseListen)
	}
	if block := file.SMTP; block != nil {
		c.SMTP = SMTP{Listen: "127.0.0.1:2525", LMTP: block.LMTP, BehindMTA: block.BehindMTA}
		parse(d, block.Listen, &c.SMTP.Listen, parseListen)
		parse(d, block.Recipients, &c.SMTP.Recipients, trust.ParsePatterns)
	}
	if block := file.Senders; block != nil {
		c.Senders.AuthservID = block.AuthservID
		parse(d, block.Trusted, &c.Senders.Trusted, trust.ParsePatterns)
		parse(d, block.Ignored, &c.Senders.Ignored, trust.ParsePatterns)
	}
}

func parseLoopback(address string) (string, error) {
	address, err := parseListen(address)
	if err != nil {
		return "", err
	}
	if host, _, _ := net.SplitHostPort(address); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return "", errors.New("the page shows your mail without TLS, so it stays on loopback; " +
			"to reach it from a phone, run a proxy and give its address as url")
	}
	return address, nil
}

// parseOrigin spells an address as a browser's Origin header does.
func parseOrigin(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" {
		return "", errors.New(`url is the address of your proxy, such as "https://emaildrop.example"`)
	}
	if origin := parsed.Scheme + "://" + parsed.Host; !strings.EqualFold(strings.TrimSuffix(address, "/"), origin) {
		return "", fmt.Errorf("the page needs a host name or a port of its own, with nothing after it, as in %q", origin)
	}
	standardPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), standardPort), nil
}
