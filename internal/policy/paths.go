package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
)

const (
	// maxPaths bounds the look-ups on disk for one request.
	maxPaths      = 500
	maxPathLength = 4096
	maxLinks      = 8
)

// Patterns for the last part or two of a path.
var (
	secretPatterns = []string{
		".env", ".env.*", ".env[*]", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd",
		".git-credentials", ".vault-token", "credentials.json", ".credentials.json", "secrets.json", "secrets.y*ml", "secrets.toml",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", "*.tfstate",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh", ".ssh/*", ".gnupg", ".gnupg/*", ".aws", ".aws/*",
		".kube/config", ".docker/config.json", "gh/hosts.yml", ".codex/auth.json", "etc/shadow",
	}
	harmlessPatterns = []string{"*.example", "*.sample", "*.template", "*.dist", "*.pub", "known_hosts"}
)

// standardStreams are outside every project, and worth no warning.
var standardStreams = []string{"/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/urandom"}

// places are the folders that give a path its meaning. Any may be unknown.
type places struct{ cwd, root, home string }

func newPlaces(cwd string) places {
	p := places{home: os.Getenv("HOME")}
	if filepath.IsAbs(cwd) {
		p.cwd, p.root = cwd, workspace.Root(followLinks(cwd))
	}
	return p
}

// absolute returns where a path leads, or nothing if that cannot be told.
func (p places) absolute(path string) string {
	base := p.cwd
	if path == "~" || strings.HasPrefix(path, "~/") {
		base, path = p.home, "."+path[1:]
	}
	switch {
	case filepath.IsAbs(path):
		return path
	case base == "":
		return ""
	default:
		return base + "/" + path // not cleaned: ".." after a link leads elsewhere
	}
}

// followLinks resolves an absolute path, the end of which need not exist. A
// dangling link is followed too, since a write through it creates its target.
func followLinks(path string) string {
	for range maxLinks {
		resolved, rest := resolveExisting(path)
		next, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		target, err := os.Readlink(filepath.Join(resolved, next))
		if err != nil {
			return filepath.Join(resolved, next, rest)
		}
		if path = target + "/" + rest; !filepath.IsAbs(target) {
			path = resolved + "/" + path
		}
	}
	return filepath.Clean(path)
}

// resolveExisting resolves as much of an absolute path as exists, and returns the rest.
func resolveExisting(path string) (resolved, rest string) {
	end := 0
	for part := range strings.SplitAfterSeq(path, "/") {
		if part != "/" && part != "./" {
			if _, err := os.Stat(path[:end] + strings.TrimSuffix(part, "/")); err != nil {
				break
			}
		}
		end += len(part)
	}
	resolved, err := filepath.EvalSymlinks(strings.TrimSuffix(path[:end], "/"))
	if err != nil || end == 1 {
		return "/", path
	}
	return resolved, path[end:]
}

func (p places) inProject(path string) bool {
	relative, err := filepath.Rel(p.root, path)
	return err == nil && filepath.IsLocal(relative)
}

func (f *findings) checkPath(path string) {
	if path == "" || len(path) > maxPathLength || f.checked[path] || slices.Contains(standardStreams, path) {
		return
	}
	if len(f.checked) == maxPaths {
		f.warn("names too many paths to check them all")
		return
	}
	f.checked[path] = true
	target, label := path, path
	if absolute := f.places.absolute(path); absolute != "" {
		target = followLinks(absolute)
		if f.places.root != "" && !f.places.inProject(target) {
			if strings.HasPrefix(filepath.Clean(absolute), f.places.cwd+"/") {
				label += " (leads to " + target + ")"
			}
			f.outside = append(f.outside, label)
		}
	}
	if isSecret(path) || isSecret(target) {
		f.secrets = append(f.secrets, label)
	}
}

func isSecret(path string) bool {
	path = strings.ToLower(filepath.Clean(path))
	name := filepath.Base(path)
	withFolder := filepath.Base(filepath.Dir(path)) + "/" + name
	matches := func(pattern string) bool {
		byName, _ := filepath.Match(pattern, name)
		byFolder, _ := filepath.Match(pattern, withFolder)
		return byName || byFolder
	}
	return slices.ContainsFunc(secretPatterns, matches) && !slices.ContainsFunc(harmlessPatterns, matches)
}

// checkArgument checks a command's argument, if it may be a path.
func (f *findings) checkArgument(arg string) {
	if strings.Contains(arg, "://") || strings.Contains(arg, "\n") {
		return
	}
	// As in --file=PATH, of=PATH and curl's @PATH.
	arg = strings.TrimPrefix(arg[strings.IndexByte(arg, '=')+1:], "@")
	if strings.Contains(arg, " ") && !strings.Contains(arg, "/") {
		return // more likely a message than a name
	}
	if top, isAbsolute := strings.CutPrefix(arg, "/"); isAbsolute {
		// A pattern such as /^func/ or a route such as /api/users begins with no real folder.
		top, _, _ = strings.Cut(top, "/")
		if _, err := os.Lstat("/" + top); err != nil && top != "*" {
			return
		}
	}
	if !strings.HasPrefix(arg, "-") {
		f.checkPath(arg)
	}
}
