package danger

import "github.com/agenttui/agenttui/internal/policy/shell"

const (
	stopsMachine    = "shuts down or restarts the machine"
	stopsService    = "stops a system service"
	killsMany       = "kills many processes"
	deletesUser     = "deletes a user or a group"
	deletesCrontab  = "deletes scheduled jobs"
	deletesLogs     = "deletes system logs"
	clearsFirewall  = "clears or turns off the firewall"
	removesPackages = "removes system packages"
)

var system = []sign{
	{harm: stopsMachine, programs: "reboot halt poweroff stop-computer restart-computer"},
	{harm: stopsMachine, programs: "shutdown", unless: "-c|--show"},
	{harm: stopsMachine, programs: "systemctl", words: "reboot|poweroff|halt|kexec"},
	{harm: stopsMachine, programs: "init telinit", words: "0|6"},

	{harm: stopsService, programs: "systemctl", words: "stop|disable|mask|kill", unless: "--user"},
	{harm: stopsService, programs: "service", words: "* stop"},

	{harm: killsMany, programs: "kill", when: killsEveryProcess},
	{harm: killsMany, programs: "killall killall5", unless: "-l|--list"},
	{harm: killsMany, programs: "pkill", with: "-9|-kill|-sigkill|-u|-U"},
	{harm: killsMany, programs: "tmux", words: "kill-server", unless: "-L|-S"},

	{harm: deletesUser, programs: "userdel deluser groupdel delgroup"},
	{harm: deletesUser, programs: "dscl", words: "** /users/*|/groups/*", with: "-delete"},
	{harm: deletesLogs, programs: "journalctl", with: "--vacuum-*"},
	{harm: deletesCrontab, programs: "crontab", with: "-r"},

	{harm: clearsFirewall, programs: "iptables ip6tables", with: "-F|--flush"},
	{harm: clearsFirewall, programs: "ufw nft", words: "disable|reset|flush"},

	{harm: removesPackages, programs: "apt apt-get dnf yum zypper", words: "remove|purge|autoremove|erase", unless: "-s|--simulate"},
	{harm: removesPackages, programs: "pacman", with: "-R"},
	{harm: removesPackages, programs: "dpkg", with: "-P|-r|--purge|--remove"},
}

// killsEveryProcess looks for -1 as the process. As the first argument it is a signal.
func killsEveryProcess(c shell.Command) bool {
	return len(c.Args) > 1 && c.Args[len(c.Args)-1] == "-1"
}
