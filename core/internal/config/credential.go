package config

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// A Credential is a key, and the requests that a key chamber may make with it.
type Credential struct {
	Name     string
	Requests []keywire.Rule
	// Egress is the hosts of Requests.
	Egress  broker.Policy
	Pins    map[string]string
	CARoots []byte
	// OAuth is nil for a key that the user gave.
	OAuth *OAuth
	Range hcl.Range

	bearer, basic settings
}

// HandsOver reports whether a tool is given the access token itself, as its
// protocol is not HTTP.
func (c *Credential) HandsOver() bool { return c != nil && len(c.Requests) == 0 }

// Online reports whether the tool can reach any host, by its egress or with its credential.
func (t *Tool) Online() bool {
	return !t.Egress.Empty() || t.Credential != nil && !t.Credential.HandsOver()
}

type credentialBlock struct {
	Name  string    `hcl:"name,label"`
	Range hcl.Range `hcl:",def_range"`

	Bearer *hcl.Attribute `hcl:"bearer"`
	Basic  *hcl.Attribute `hcl:"basic"`
	Pin    *hcl.Attribute `hcl:"pin"`
	CAFile *hcl.Attribute `hcl:"ca_file"`

	OAuth    *oauthBlock    `hcl:"oauth,block"`
	Requests []requestBlock `hcl:"request,block"`
}

type requestBlock struct {
	Range   hcl.Range      `hcl:",def_range"`
	Host    *hcl.Attribute `hcl:"host"`
	Methods *hcl.Attribute `hcl:"methods"`
	Path    *hcl.Attribute `hcl:"path"`
}

type login struct {
	Username string `cty:"username"`
	Password string `cty:"password"`
}

// Credential returns the credential of that name, or an error that lists those there are.
func (c *Config) Credential(name string) (*Credential, error) {
	var names []string
	for _, credential := range c.Credentials {
		if credential.Name == name {
			return credential, nil
		}
		names = append(names, credential.Name)
	}
	return nil, fmt.Errorf("%s declares no credential %q; it has %q", c.Name(), name, names)
}

// Authorization reads a bearer or basic key, and returns it as that header's value.
// Its error is an [*Error].
func (c *Credential) Authorization() (string, error) {
	if c.basic.expression != nil {
		var l login
		if err := c.basic.reveal(&l); err != nil {
			return "", err
		}
		if strings.Contains(l.Username, ":") {
			return "", c.basic.mistake("Invalid basic", errors.New("HTTP Basic allows no colon in a username"))
		}
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(l.Username+":"+l.Password)), nil
	}
	var key string
	if err := c.bearer.reveal(&key); err != nil {
		return "", err
	}
	if key = strings.TrimSpace(key); key == "" || strings.ContainsFunc(key, unicode.IsControl) {
		return "", c.bearer.mistake("Invalid bearer", errors.New("the key is empty, or more than one line"))
	}
	return "Bearer " + key, nil
}

// reveal evaluates an attribute that [decoder.secret] has checked.
func (s settings) reveal(into any) error {
	value, diagnostics := s.evaluate(func(read secretReader, name string) (cty.Value, error) {
		secret, err := read(name)
		return cty.StringVal(secret), err
	})
	if err := s.config.Explain(diagnostics); err != nil {
		return err
	}
	if err := gocty.FromCtyValue(value, into); err != nil {
		return s.mistake("Invalid secret", err)
	}
	return nil
}

func (s settings) mistake(summary string, err error) error {
	return s.config.Explain(hcl.Diagnostics{Mistake(s.expression.Range(), summary, err)})
}

// secret checks the type of an attribute that may use env() and file(), and reads neither.
func (d *decoder) secret(attribute *hcl.Attribute, want cty.Type, example string) settings {
	if attribute == nil {
		return settings{}
	}
	s := settings{attribute.Expr, d.scope, d.dir, d.config}
	value, diagnostics := s.evaluate(func(secretReader, string) (cty.Value, error) { return cty.UnknownVal(cty.String), nil })
	if d.add(diagnostics) {
		if converted, err := convert.Convert(value, want); err != nil || !converted.Type().Equals(value.Type()) {
			d.fail(attribute.Expr.Range(), "Invalid "+attribute.Name, fmt.Errorf("write it as %s = %s", attribute.Name, example))
		}
	}
	return s
}

func (d *decoder) credential(block credentialBlock) {
	if earlier, err := d.config.Credential(block.Name); err == nil {
		d.fail(block.Range, "Duplicate credential", fmt.Errorf("line %d declares %q already", earlier.Range.Start.Line, block.Name))
	}
	if err := catalog.CheckName(block.Name); err != nil {
		d.fail(block.Range, "Invalid credential name", err)
	}
	c := &Credential{Name: block.Name, Range: block.Range}
	d.config.Credentials = append(d.config.Credentials, c)

	kinds := []bool{block.Bearer != nil, block.Basic != nil, block.OAuth != nil}
	if len(slices.DeleteFunc(kinds, func(given bool) bool { return !given })) != 1 {
		d.fail(block.Range, "Invalid credential", errors.New("a credential has exactly one of bearer, basic and an oauth block"))
	} else if block.OAuth == nil && len(block.Requests) == 0 {
		d.fail(block.Range, "Invalid credential", errors.New("add a request block, with the host, methods and path that the key may be used for"))
	}
	c.bearer = d.secret(block.Bearer, cty.String, `file("api-key")`)
	c.basic = d.secret(block.Basic, cty.Object(map[string]cty.Type{"username": cty.String, "password": cty.String}),
		`{ username = "ann", password = file("password") }`)
	policies := []*broker.Policy{&c.Egress}
	if block.OAuth != nil {
		c.OAuth = d.oauth(block.OAuth)
		policies = append(policies, &c.OAuth.Egress)
	}
	for _, request := range block.Requests {
		d.request(c, request)
	}
	parse(d, block.CAFile, &c.CARoots, d.certificates)
	read(d, block.Pin, func(pins map[string]string) (err error) {
		c.Pins = pins
		for _, target := range slices.Sorted(maps.Keys(pins)) {
			err = errors.Join(err, pinEach(policies, target, pins[target]))
		}
		return err
	})
}

// pinEach pins target in those of policies that allow it.
func pinEach(policies []*broker.Policy, text, address string) error {
	target, err := broker.ParseTarget(text)
	if err != nil {
		return err
	}
	err = fmt.Errorf("cannot pin %q: it is neither a request's host nor that of token_url; their port is 443 unless they name one", text)
	for _, policy := range policies {
		if policy.Allows(target) {
			err = policy.Pin(text, address)
		}
	}
	return err
}

func (d *decoder) request(c *Credential, block requestBlock) {
	if block.Host == nil || block.Methods == nil || block.Path == nil {
		d.fail(block.Range, "Missing required argument", errors.New(`a request needs "host", "methods" and "path"`))
	}
	var rule keywire.Rule
	parse(d, block.Host, &rule.Target, func(host string) (string, error) {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host += ":443"
		}
		if strings.HasSuffix(host, ":80") {
			return "", errors.New("a key travels only by HTTPS, which port 80 does not speak")
		}
		return host, c.Egress.Allow(host)
	})
	parse(d, block.Methods, &rule.Methods, parseMethods)
	parse(d, block.Path, &rule.Path, func(path string) (string, error) {
		_, err := regexp.Compile(path)
		return path, err
	})
	c.Requests = append(c.Requests, rule)
}

func parseMethods(methods []string) (_ []string, err error) {
	if len(methods) == 0 {
		err = errors.New(`name at least one, such as "GET"`)
	}
	for _, method := range methods {
		switch {
		case method == "" || strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") != "":
			err = cmp.Or(err, fmt.Errorf(`%q is not a method in capitals, such as "GET"`, method))
		case slices.Contains([]string{"TRACE", "TRACK", "CONNECT", "COPY", "MOVE"}, method):
			err = cmp.Or(err, fmt.Errorf("%s cannot be allowed: it returns the key, or reaches past the path that was checked", method))
		}
	}
	return methods, err
}
