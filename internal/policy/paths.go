package policy

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	// maxPaths bounds the look-ups on disk for one request.
	maxPaths      = 500
	maxPathLength = 4096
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
	if absolute := f.env.Absolute(path); absolute != "" {
		target = f.env.FollowLinks(absolute)
		if f.isOutside(path, target) {
			if written := filepath.Clean(absolute); written != target && isWithin(f.env.Cwd, written) {
				label += " (leads to " + target + ")"
			}
			f.outside = append(f.outside, label)
		}
	}
	if isSecret(path) || isSecret(target) {
		f.secrets = append(f.secrets, label)
	}
}

// isOutside reports whether a path, which leads to target, needs a warning that
// it is outside the project. If the call's folder is outside, its own warning
// covers the relative paths in it, which would include every word of a command.
func (f *findings) isOutside(path, target string) bool {
	if f.env.Root == "" || isWithin(f.env.Root, target) {
		return false
	}
	isRelative := !filepath.IsAbs(path) && !strings.HasPrefix(path, "~")
	return !isRelative || !isWithin(f.callFolder, target)
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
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
		if top != "*" && !f.env.Exists("/"+top) {
			return
		}
	}
	if !strings.HasPrefix(arg, "-") {
		f.checkPath(arg)
	}
}
