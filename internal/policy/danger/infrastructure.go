package danger

const (
	destroysInfrastructure = "destroys infrastructure"
	changesInfrastructure  = "changes infrastructure without review"
	changesState           = "rewrites infrastructure state"
)

const terraform = "terraform tofu terragrunt"

var infrastructure = []sign{
	{harm: destroysInfrastructure, programs: terraform, words: "destroy|destroy-all"},
	{harm: destroysInfrastructure, programs: terraform, words: "apply", with: "-destroy|--destroy|-replace"},
	{harm: destroysInfrastructure, programs: "terragrunt", words: "run-all|run|stack ** destroy"},
	{harm: destroysInfrastructure, programs: "pulumi", words: "destroy|down"},
	{harm: destroysInfrastructure, programs: "cdk aws-cdk cdktf cdktf-cli vagrant alchemy", words: "destroy"},
	{harm: destroysInfrastructure, programs: "sam amplify", words: "delete"},
	{harm: destroysInfrastructure, programs: "serverless sls sst kamal", words: "remove"},
	{harm: destroysInfrastructure, programs: "azd", words: "down"},
	{harm: destroysInfrastructure, programs: "eb", words: "terminate"},
	{harm: destroysInfrastructure, programs: "copilot", words: "app|env|svc|job delete"},
	{harm: destroysInfrastructure, programs: "ansible", words: "** *state=absent*", unless: "-C|--check"},
	{harm: destroysInfrastructure, programs: "ansible-playbook", words: "** *destroy*.y*ml|*teardown*.y*ml", unless: "-C|--check|--syntax-check|--list-*"},
	{harm: destroysInfrastructure, programs: "aws-nuke cloud-nuke"},
	{harm: destroysInfrastructure, programs: "virsh multipass lxc incus limactl colima qm pct vboxmanage", words: "delete|destroy|undefine|purge|vol-delete|unregistervm"},

	{harm: changesInfrastructure, programs: terraform, words: "** apply", with: "-auto-approve|--auto-approve", unless: "-destroy|--destroy"},
	// A saved plan is applied with no question.
	{harm: changesInfrastructure, programs: terraform, words: "apply *plan*"},
	{harm: changesInfrastructure, programs: "cdk aws-cdk", words: "deploy ** never", with: "--require-approval"},
	{harm: changesInfrastructure, programs: "cdk aws-cdk", words: "deploy", with: "--require-approval=never"},
	{harm: changesInfrastructure, programs: "pulumi", words: "up|update", with: "-y|-f|--yes|--skip-preview"},
	{harm: changesInfrastructure, programs: "cdktf cdktf-cli", words: "deploy", with: "--auto-approve"},

	{harm: changesState, programs: terraform, words: "state rm|push"},
	{harm: changesState, programs: terraform, words: "workspace delete"},
	{harm: changesState, programs: terraform, words: "force-unlock|taint"},
	{harm: changesState, programs: "pulumi", words: "stack|state rm|remove|delete"},
}
