package indirect

import (
	"path"
	"strings"
)

var goTools = []program{
	{
		names: "go", style: oneDash,
		runs:   "-exec -toolexec -vettool -fixtool -compiler -gccgoflags",
		loads:  "-C -overlay -modfile -pkgdir -ldflags -gcflags -asmflags",
		writes: "-debug-actiongraph -debug-runtime-trace -debug-trace",
		unless: ordinaryToolFlags,
		texts:  "-tags -ldflags -gcflags -p -mod -covermode -coverpkg",
		plain:  "-a -n -v -x -race -cover -trimpath",
	},
	{
		names: "go", under: "test",
		writes: "-c -o -outputdir -blockprofile -coverprofile -cpuprofile -memprofile -mutexprofile -trace -testlogfile -gocoverdir -fuzzcachedir",
		unless: namesProfile,
		texts:  "-bench -benchtime -count -cpu -fuzz -fuzztime -list -parallel -run -shuffle -skip -timeout -vet",
		plain:  "-benchmem -failfast -json -short",
	},
	{names: "go", writes: "-mod", unless: func(_, value string) bool { return has("readonly vendor", value) }},
	{names: "go", under: "build generate run test vet", check: checkVersions},
	{names: "go", under: "build", texts: "-o"},
	{names: "go", under: "run", style: endsAtOperand},
	{names: "go", under: "env", writes: "-w -u"},
	{names: "go", under: "mod work", loads: "-replace -toolchain"},
	{names: "gofmt goimports", style: oneDash, writes: "-cpuprofile"},
	{names: "golangci-lint", loads: "-c", texts: "-D -E"},
}

// checkVersions reports a package such as example.com/tool@latest, which is not the project's code.
func checkVersions(s *scan) {
	s.reportOperands(func(word string) bool {
		module, _, hasVersion := strings.Cut(word, "@")
		return hasVersion && strings.Contains(module, "/")
	}, "PACKAGE@VERSION"+loadsCode)
}

// ordinaryToolFlags accepts the usual flags for the linker and the compiler. Others, such as -extld, run programs or write files.
func ordinaryToolFlags(flag, value string) bool {
	if isUnknown(value) || !has("-ldflags -gcflags", flag) {
		return false
	}
	words := strings.Fields(strings.TrimPrefix(value, "all="))
	for i, word := range words {
		word = strings.Trim(word, `"'`)
		setsVariable := strings.HasPrefix(word, "-X=") || i > 0 && words[i-1] == "-X" && !strings.HasPrefix(word, "-")
		// Go ends a word at a closing quote, even with no space after it.
		if strings.ContainsAny(word, `"'`) || !setsVariable && !has("-s -w -X -N -l -m -m=2 -S", word) {
			return false
		}
	}
	return true
}

// namesProfile reports whether a flag writes a file that is plainly a profile, and so nobody's work.
func namesProfile(flag, target string) bool {
	if flag == "-c" {
		return false
	}
	if target == "/dev/null" {
		return true
	}
	name := path.Base(target)
	return !has("-o -outputdir -gocoverdir -fuzzcachedir", flag) &&
		(has(".out .prof .pprof .cov .coverprofile .trace", path.Ext(name)) || has("cover.txt coverage.txt", name))
}
