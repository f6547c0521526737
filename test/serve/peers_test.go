//go:build interop && linux

package serve

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A peer is a real server on loopback, with TLS. It can be stopped and started again.
type peer struct {
	t            *testing.T
	dir, address string
	roots        *x509.CertPool
	argv         []string
	as           *syscall.Credential
	running      *exec.Cmd
}

func newPeer(t *testing.T, name string) *peer {
	t.Helper()
	dir, err := os.MkdirTemp("", "peer") //nolint:usetesting // a short path, for sockets, that another user can reach
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	p := &peer{t: t, dir: dir, address: listener.Addr().String(), roots: x509.NewCertPool()}
	t.Cleanup(func() {
		if p.stop(); t.Failed() {
			log := read(p.path("log"))
			t.Logf("the end of the log of %s:\n%s", name, log[max(len(log)-1500, 0):])
		}
		os.RemoveAll(dir)
	})

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	write(t, p.path("cert.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	write(t, p.path("key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	p.roots.AppendCertsFromPEM([]byte(read(p.path("cert.pem"))))
	return p
}

func (p *peer) path(name string) string { return filepath.Join(p.dir, name) }

func (p *peer) command(argv ...string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.as, Setpgid: true}
	return command
}

// dropRoot gives the server and its files so far to an ordinary user, as mail
// servers do not work as root. It returns the names of that user and their group.
func (p *peer) dropRoot() (name, groupName string) {
	p.t.Helper()
	account, err := user.Current()
	if os.Geteuid() == 0 {
		account, err = user.Lookup("nobody")
	}
	must(p.t, err)
	group, err := user.LookupGroupId(account.Gid)
	must(p.t, err)
	if os.Geteuid() == 0 {
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		p.as = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		write(p.t, p.path("log"), "")
		must(p.t, filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error { return errors.Join(err, os.Lchown(path, uid, gid)) }))
	}
	return account.Username, group.Name
}

func (p *peer) start() {
	p.t.Helper()
	log, err := os.OpenFile(p.path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(p.t, err)
	defer log.Close()
	command := p.command(p.argv...)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		p.t.Fatalf("this test needs %s: %v", p.argv[0], err)
	}
	p.running = command
	await(p.t, p.argv[0], func() bool {
		if statusOf(command.Process.Pid)["State"] == "Z (zombie)" {
			p.t.Fatalf("%s has ended", p.argv[0])
		}
		conn, err := net.Dial("tcp", p.address)
		return err == nil && conn.Close() == nil
	})
}

// stop is abrupt, and takes the processes that hold connections too.
func (p *peer) stop() {
	if p.running != nil {
		_ = syscall.Kill(-p.running.Process.Pid, syscall.SIGKILL) // it may have ended
		_ = p.running.Wait()
		p.running = nil
	}
}

type radicale struct{ *peer }

func startRadicale(t *testing.T) radicale {
	t.Helper()
	r := radicale{newPeer(t, "dav.example")}
	write(t, r.path("users"), "ann:"+password+"\n")
	write(t, r.path("config"), fmt.Sprintf(`[server]
hosts = %s
ssl = True
certificate = %[2]s/cert.pem
key = %[2]s/key.pem
[auth]
type = htpasswd
htpasswd_filename = %[2]s/users
htpasswd_encryption = plain
[storage]
filesystem_folder = %[2]s/data
`, r.address, r.dir))
	r.argv = []string{"radicale", "--config", r.path("config")}
	r.start()

	request, err := http.NewRequestWithContext(t.Context(), "MKCALENDAR", "https://"+r.address+"/ann/home/", nil)
	must(t, err)
	request.SetBasicAuth("ann", password)
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{RootCAs: r.roots}}).RoundTrip(request)
	must(t, err)
	if response.Body.Close(); response.StatusCode != http.StatusCreated {
		t.Fatalf("making the calendar: %s", response.Status)
	}
	return r
}

func (r radicale) calendar() string { return r.path("data/collection-root/ann/home") }

func (r radicale) tool() string {
	return fmt.Sprintf(`tool "caldav" {
		plugin   = "calendar-writer"
		egress   = ["dav.example:443"]
		pin      = { "dav.example:443" = %q }
		ca_file  = %q
		settings = { url = "https://dav.example/", username = "ann", password = %q }
		allow { argv = ["caldav"] }
		on "write" { argv = ["caldav"] }
	}
	`, r.address, r.path("cert.pem"), password)
}

type dovecot struct{ *peer }

func startDovecot(t *testing.T) dovecot {
	t.Helper()
	d := dovecot{newPeer(t, "imap.example")}
	account, group := d.dropRoot()
	_, port, _ := net.SplitHostPort(d.address)
	write(t, d.path("config"), strings.NewReplacer(
		"DIR", d.dir, "PORT", port, "USER", account, "GROUP", group, "PASSWORD", password).Replace(dovecotConfig))
	must(t, os.Chmod(d.path("config"), 0o644))
	d.argv = []string{"/usr/sbin/dovecot", "-F", "-c", d.path("config")}
	d.start()
	return d
}

const dovecotConfig = `
base_dir = DIR/run
state_dir = DIR/state
log_path = DIR/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <DIR/cert.pem
ssl_key = <DIR/key.pem
default_internal_user = USER
default_internal_group = GROUP
default_login_user = USER
first_valid_uid = 1
mail_location = maildir:DIR/mail
mail_max_userip_connections = 100
postmaster_address = postmaster@home.example
passdb {
  driver = static
  args = password=PASSWORD
}
userdb {
  driver = static
  args = uid=USER gid=GROUP home=DIR
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = 0
  }
  inet_listener imaps {
    port = PORT
  }
}
`

func (d dovecot) tool() string {
	return imapTool(d.address, fmt.Sprintf("ca_file = %q", d.path("cert.pem")))
}

// deliver works whether or not the server is up, as a mail server's delivery does.
func (d dovecot) deliver(mail string) {
	d.t.Helper()
	command := d.command("/usr/lib/dovecot/dovecot-lda", "-c", d.path("config"))
	command.Env, command.Stdin = []string{"USER=ann", "HOME=" + d.dir}, strings.NewReader(mail)
	output(d.t, command)
}

// untouched returns the mails that no client has flagged, or even claimed as seen to arrive.
func (d dovecot) untouched() (mails []string) {
	files, _ := filepath.Glob(d.path("mail/new/*"))
	for _, file := range files {
		mails = append(mails, read(file))
	}
	return mails
}
