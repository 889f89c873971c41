package indirect

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/readonly"
	"github.com/agenttui/agenttui/internal/policy/shell"
)

// general is the row for every program: names that mean the same nearly everywhere, with one dash or two.
var general = program{
	runs:   "--eval --exec --execute --shell --toolexec",
	loads:  "--config --config-file --import --loader --plugin --plugins --preload --rcfile --require",
	writes: "--out-file --outfile --output --output-file",
	unless: func(flag, value string) bool {
		return has("-output --output", flag) && has("- csv json jsonl name none table text tsv wide yaml", value)
	},
	texts: "--body --description --message --title",
}

var systemTools = []program{
	{names: "find gfind", style: oneDash, runs: "-execdir -ok -okdir", writes: "-delete -fls -fprint -fprint0 -fprintf", texts: "-iname -name -path -type"},
	{names: "fd fdfind", runs: "-x -X --exec-batch", texts: "-e -E -t"},
	{names: "rg", runs: "--hostname-bin --pre", texts: "-e -g -t", style: endsAtDashes, plain: "-i -n"},
	{names: "grep egrep fgrep", texts: "-e", plain: "-i -n -r"},
	{names: "sort", style: abbreviates, runs: "--compress-program", writes: "-o --output", texts: "-k -t"},
	{names: "tree", writes: "-o -R"},
	{names: "yq", writes: "-i -s --inplace --split-exp", texts: "-o"},
	{
		names: "sed gsed", style: abbreviates, loads: "-f --file", writes: "-i -I --in-place",
		texts: "-e --expression", plain: "-E -n -r", check: checkSed,
	},
	{
		names: "awk gawk mawk nawk", style: abbreviates,
		runs: "-e --source", loads: "-E -f -i -l -W --exec --file --include --load", writes: "-d -o -p --dump-variables --pretty-print --profile",
		texts: "-F -v", check: checkAwk,
	},
	{
		names: "tar gtar bsdtar", style: abbreviates,
		runs:   "-F -I --checkpoint-action --info-script --new-volume-script --rmt-command --rsh-command --to-command --use-compress-program",
		loads:  "-T --files-from",
		writes: "-P --absolute-names --index-file",
		texts:  "-C -f --file", plain: "--checkpoint", check: checkOldTarFlags,
	},
	{names: "zip", style: abbreviates, runs: "-T --unzip-command"},
	{names: "rsync", runs: "-e -M --remote-option --rsh --rsync-path", writes: "--log-file --only-write-batch --write-batch"},
	{names: "ssh", loads: "-F -I -o", writes: "-E", lifts: "-A -R", texts: "-i -l -p"},
	{names: "scp sftp", runs: "-D -S", loads: "-b -F -o", texts: "-i -P"},
	{
		names: "curl", style: abbreviates, loads: "-K --config",
		writes: "-c -D -o -O --cookie-jar --dump-header --output --remote-name --remote-name-all --stderr --trace --trace-ascii",
		unless: func(flag, value string) bool {
			return has("-D -o --dump-header --output", flag) && has("- /dev/null", value)
		},
		texts: "-d -H -u -w -X", plain: "-f -L -S -s",
	},
	{
		names: "wget", style: abbreviates, runs: "--use-askpass", loads: "-e --config --execute", writes: "-a -o -O --append-output --output-document --output-file",
		unless: func(flag, value string) bool { return flag == "-O" && has("- /dev/null", value) },
	},
	{names: "docker podman", loads: "--context --host"},
	{
		names: "docker podman", under: "run create exec",
		runs:   "--entrypoint",
		writes: "--cidfile",
		lifts:  "-v --cap-add --cgroupns --device --ipc --mount --net --network --pid --privileged --security-opt --use-api-socket --userns --uts --volume --volumes-from",
		unless: func(flag, value string) bool {
			return has("--net --network", flag) && !strings.Contains(value, "host") && !isUnknown(value)
		},
		texts: "-e -p -u -w --name", plain: "-d -i -t --rm",
	},
	{names: "docker podman", under: "build", writes: "-o --iidfile", lifts: "--allow --secret --ssh", texts: "-f -t"},
	{names: "kubectl helm", runs: "--post-renderer", loads: "--kubeconfig --server"},
}

// checkSed and checkAwk take a script to be ordinary only if the read-only preset can tell that it is.
func checkSed(s *scan) {
	given := slices.DeleteFunc(slices.Clone(s.values), func(v value) bool { return !has("-e --expression", v.flag) })
	for _, script := range given {
		s.checkScript("sed", script.at, script.text)
	}
	// An abbreviated --expression is not among the values.
	for at, arg := range s.args {
		if name, _, _ := strings.Cut(arg, "="); name != "--expression" && abbreviates.spells(name, "--expression") {
			s.report(at, name+" gives a script that may run another program or write a file")
		}
	}
	// On macOS the empty word after -i is its suffix, and a first operand that comes before -e is the script.
	first := slices.IndexFunc(s.operands, func(at int) bool { return s.args[at] != "" })
	if first >= 0 && (len(given) == 0 || s.operands[first] < given[0].at) {
		s.checkScript("sed", s.operands[first], s.args[s.operands[first]])
	}
	// The value of -l may have been taken for the script.
	if first >= 0 && first+1 < len(s.operands) && strings.Trim(s.args[s.operands[first]], "0123456789") == "" {
		s.checkScript("sed", s.operands[first+1], s.args[s.operands[first+1]])
	}
}

func checkAwk(s *scan) {
	for _, at := range s.operands {
		s.checkScript("awk", at, s.args[at])
		// After a flag that the table lacks, this word may be its value and the next the program.
		if at == 0 || !strings.HasPrefix(s.args[at-1], "-") || strings.HasPrefix(s.args[at-1], "-F") {
			return
		}
	}
}

func (s *scan) checkScript(name string, at int, script string) {
	if !readonly.Check(shell.Command{Program: name, Expanded: []string{"--", script}}).Covered {
		s.report(at, "the script may run another program or write a file")
	}
}

// checkOldTarFlags reads a first word without a dash, as in "tar xf", which is flags too.
func checkOldTarFlags(s *scan) {
	if len(s.operands) > 0 && s.operands[0] == 0 {
		for _, letter := range s.args[0] {
			s.judge(0, "-"+string(letter), "")
		}
	}
}
