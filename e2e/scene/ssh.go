package scene

import (
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// Remote is another machine: a scene of its own behind a real sshd on loopback,
// at the end of a cable that can be cut or frozen.
type Remote struct {
	*Scene
	// AuthorizedKeys is its list of who may log in, and KnownHosts is our record of its key.
	AuthorizedKeys, KnownHosts string
	// Profile is a script that runs at each login, as a shell's start-up file does.
	Profile string

	mu     sync.Mutex
	flows  *sync.Cond
	cut    bool
	frozen bool
	ends   []net.Conn
}

// Remote returns a machine, with hooks installed and no bridge running, that
// `ssh name` reaches from this scene.
func (s *Scene) Remote(name string) *Remote {
	s.tb.Helper()
	far := New(s.tb)
	far.Install()
	r := &Remote{
		Scene: far, AuthorizedKeys: filepath.Join(far.Dir, "authorized_keys"),
		KnownHosts: filepath.Join(far.Dir, "known_hosts"), Profile: filepath.Join(far.Home, "profile"),
	}
	r.flows = sync.NewCond(&r.mu)
	hostKey, userKey := far.newKey("host_key"), far.newKey("user_key")
	far.WriteFile(r.AuthorizedKeys, far.ReadFile(userKey+".pub"))
	far.WriteFile(r.KnownHosts, name+" "+far.ReadFile(hostKey+".pub"))
	far.WriteFile(r.Profile, "")
	port := r.layCable(r.startSSHD(hostKey))

	account, err := user.Current()
	s.check(err)
	// ssh finds ~/.ssh through the password database, whatever $HOME says.
	config := filepath.Join(s.Home, "ssh_config")
	s.Script("ssh", "exec "+shellquote.Line(Tool(s.tb, "ssh"), "-F", config)+` "$@"`)
	s.WriteFile(config, s.ReadFile(config)+strings.Join([]string{
		"Host " + name, "HostKeyAlias " + name, "HostName 127.0.0.1", "Port " + port, "User " + account.Username,
		"IdentityFile " + userKey, "IdentitiesOnly yes", "IdentityAgent none", "CheckHostIP no",
		"UserKnownHostsFile " + r.KnownHosts, "GlobalKnownHostsFile /dev/null", "",
	}, "\n"))
	return r
}

func (s *Scene) newKey(name string) string {
	s.tb.Helper()
	path := filepath.Join(s.Dir, name)
	s.Must(Tool(s.tb, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path)
	return path
}

// startSSHD returns the server's address.
func (r *Remote) startSSHD(hostKey string) string {
	r.tb.Helper()
	sshd, err := exec.LookPath("/usr/sbin/sshd")
	if err != nil {
		sshd = Tool(r.tb, "sshd")
	}
	if os.Getuid() == 0 {
		_ = os.Mkdir("/run/sshd", 0o755) // Debian's wants it of root, and says so below if it is missing
	}
	config := filepath.Join(r.Dir, "sshd_config")
	r.WriteFile(config, strings.Join([]string{
		"HostKey " + hostKey, "AuthorizedKeysFile " + r.AuthorizedKeys, "PidFile none", "StrictModes no",
		"PasswordAuthentication no", "ChallengeResponseAuthentication no", "PermitUserRC no", "UsePAM no",
		`SetEnv "` + strings.Join(r.Env(), `" "`) + `"`,
		`ForceCommand sh -c '. ` + r.Profile + `; eval "$SSH_ORIGINAL_COMMAND"'`, "",
	}, "\n"))

	var address string
	var server *Process
	r.Eventually(func() error {
		if server == nil || !server.Alive() && strings.Contains(server.Output().Stderr, "already in use") {
			free := r.listenOnLoopback()
			address = free.Addr().String()
			free.Close()
			server = r.Start(sshd, "-D", "-e", "-f", config, "-o", "ListenAddress="+address)
		}
		log := server.Output().Stderr
		return Unless(strings.Contains(log, "Server listening"), "sshd does not listen: %s", log)
	})
	return address
}

func (s *Scene) listenOnLoopback() *net.TCPListener {
	s.tb.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	s.check(err)
	return listener
}

// layCable returns a port that leads to the server.
func (r *Remote) layCable(server string) string {
	listener := r.listenOnLoopback()
	var running sync.WaitGroup
	r.tb.Cleanup(func() {
		listener.Close()
		r.Cut()
		running.Wait()
	})
	running.Go(func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, ok := r.plug(near, server); ok {
				running.Go(func() { r.carry(near, far) })
				running.Go(func() { r.carry(far, near) })
			}
		}
	})
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port) //nolint:errcheck // it is a TCP listener
}

func (r *Remote) plug(near net.Conn, server string) (far net.Conn, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.cut {
		far, _ = (&net.Dialer{Timeout: time.Second}).DialContext(r.tb.Context(), "tcp", server)
	}
	if far == nil {
		near.Close()
		return nil, false
	}
	r.ends = append(r.ends, near, far)
	return far, true
}

func (r *Remote) carry(from, to net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		r.mu.Lock()
		for r.frozen {
			r.flows.Wait()
		}
		r.mu.Unlock()
		if _, errWrite := to.Write(buffer[:n]); err != nil || errWrite != nil {
			return
		}
	}
}

// Cut drops every connection, and each new one until [Remote.Mend].
func (r *Remote) Cut() { r.set(true, false) }

// Freeze lets nothing pass either way until [Remote.Mend], and closes nothing.
func (r *Remote) Freeze() { r.set(false, true) }

// Mend lets connections through again.
func (r *Remote) Mend() { r.set(false, false) }

func (r *Remote) set(cut, frozen bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut, r.frozen = cut, frozen
	r.flows.Broadcast()
	if cut {
		for _, end := range r.ends {
			end.Close()
		}
	}
}
