package readonly

import (
	"errors"
	"slices"
	"strings"
)

// developerTools are compilers and package managers. Yarn, Gradle and Maven are left out because
// they start from code that the project holds, even to print their version.
var developerTools = []program{
	{names: "go", check: needsSubcommand, subcommands: []program{
		{names: "version"},
		{names: "env", flags: "-json", oneDash: true, operands: text, check: checkGoEnv},
		{names: "doc", flags: "-all -c -cmd -short -src -u", oneDash: true, operands: text, check: goPackages},
		// -u and -versions ask a host about whichever module is named.
		{names: "list", flags: "-deps -e -find -m -test", optional: "-json", texts: "-f -tags", oneDash: true, operands: text, check: goPackages},
		{names: "vet", flags: "-json -v", texts: "-tags", oneDash: true, operands: text, check: goPackages},
		{names: "build", flags: "-race -trimpath -v", texts: "-o -tags", oneDash: true, operands: text, check: checkGoBuild},
		{names: "mod", check: needsSubcommand, subcommands: []program{
			{names: "graph verify"},
			{names: "why", flags: "-m -vendor", oneDash: true, operands: text, check: goPackages},
		}},
	}},
	{names: "gofmt", flags: "-d -e -l -s", oneDash: true, operands: files},
	// yarn, pnpm and cargo are left out, since a file in the project can give them code to run.
	{names: "npm", flags: "-v --version", needs: "-v --version", subcommands: []program{
		{
			names: "ls list why explain", flags: "-g --all --dev --global --json --long --parseable --prod", optional: "--omit", numbers: "--depth",
			operands: text, check: packageNames,
		},
		{names: "root prefix", flags: "-g --global"},
		{names: "run run-script"}, // with no name, it lists the scripts
		{names: "pkg", check: needsSubcommand, subcommands: []program{{names: "get", flags: "--json", operands: text}}},
	}},
	{names: "pip pip3", flags: "-V --version", needs: "-V --version", subcommands: []program{
		{names: "list", flags: "-e --editable --not-required --user", texts: "--format"},
		{names: "freeze check"},
		{names: "show", flags: "-f --files", operands: text, check: packageNames},
	}},
	// inspect and logs can print a container's secrets, and so can its whole command line.
	{names: "docker podman", flags: "-v --version", needs: "-v --version", subcommands: []program{
		{names: "version"},
		{names: "ps", flags: dockerListFlags, texts: dockerListTexts},
		{names: "images", flags: dockerListFlags, texts: dockerListTexts, operands: text},
		{names: "container image network volume", check: needsSubcommand, subcommands: []program{
			{names: "ls list", flags: dockerListFlags, texts: dockerListTexts},
		}},
	}},
	{names: "pyenv rbenv nodenv", flags: "--version", needs: "--version", subcommands: []program{{names: "version versions"}}},
	{names: "tokei", flags: "-C -f --compact --files", texts: "-e -s -t --exclude --sort --types", anyOrder: true, operands: filesOrHere},
	{names: "node ruby php", flags: "-v --version", needs: "-v --version"},
	{names: "python python3 tmux", flags: "-V --version", needs: "-V --version"},
	{names: "java javac", flags: "-version", needs: "-version", oneDash: true},
	{
		names: "bash bun cc clang cmake curl deno gcc golangci-lint make mise openssl perl ruff shellcheck sqlite3 tsc uv zsh",
		flags: "--version", needs: "--version",
	},
}

const (
	dockerListFlags = "-a -q --all --quiet"
	dockerListTexts = "-f --filter --format"

	// plainGoSettings hold no credentials. GOPROXY, GOAUTH and GOFLAGS may.
	plainGoSettings = `CC CGO_ENABLED CXX GO111MODULE GOARCH GOBIN GOCACHE GOENV GOEXE GOEXPERIMENT GOHOSTARCH GOHOSTOS GOMOD GOMODCACHE
		GONOPROXY GONOSUMDB GOOS GOPATH GOPRIVATE GOROOT GOTMPDIR GOTOOLCHAIN GOTOOLDIR GOVERSION GOWORK`
)

func checkGoEnv(c *call) error {
	if len(c.words) == 0 {
		return errors.New("without a name it prints GOPROXY, which may hold a password")
	}
	for _, word := range c.words {
		if !has(plainGoSettings, word) {
			return notCovered(word)
		}
	}
	return nil
}

// goPackages tells folders and files from import paths.
func goPackages(c *call) error {
	for _, word := range c.words {
		switch {
		case strings.Contains(word, "@"):
			return errors.New("a version makes it download the module")
		case strings.HasPrefix(word, "."), mayLeaveFolder(word), strings.HasSuffix(word, ".go"):
			c.reads(strings.TrimSuffix(word, "..."))
		}
	}
	return nil
}

func checkGoBuild(c *call) error {
	if !slices.Equal(c.values("-o"), []string{"/dev/null"}) || c.hasLateFlag() {
		return errors.New("only read-only with -o /dev/null")
	}
	return goPackages(c)
}

// packageNames refuses URLs and folders, which package managers take in place of a name.
func packageNames(c *call) error {
	for _, word := range c.words {
		if !only(word, letters+digits+"@/._-") || strings.HasPrefix(word, ".") || mayLeaveFolder(word) {
			return notCovered(word)
		}
	}
	return nil
}
