package danger

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	deletesResources = "deletes cloud resources"
	deletesStorage   = "deletes from cloud storage"
	stopsResources   = "stops cloud servers"
	deletesSecrets   = "deletes secrets or keys"
	deletesBackups   = "deletes backups"
	deletesOnServer  = "sends a request to delete"
)

const (
	// deleteVerbs are general, so that a subcommand that is new or rare is caught too.
	deleteVerbs = "delete|delete-*|*-delete|*:delete|destroy|*:destroy|terminate|terminate-*|purge|purge-*|*:purge"
	// readVerbs keep a resource that is named like a verb from counting as one.
	readVerbs = "list|ls|get|show|describe|read|tail|create|deploy|help|run|exec|ssh|search"

	clouds    = "gcloud az doctl oci ibmcloud hcloud linode-cli linode vultr-cli scw openstack civo exo aliyun yc databricks confluent"
	platforms = "heroku fly flyctl vercel netlify netlify-cli ntl wrangler supabase firebase firebase-tools railway render " +
		"pscale neon neonctl turso atlas dokku cf fastly koyeb modal eas stripe twilio"
)

var cloud = []sign{
	{harm: deletesStorage, programs: "aws awslocal", words: "s3 rm|rb"},
	{harm: deletesStorage, programs: "aws awslocal", words: "s3 sync", with: "--delete"},
	{harm: deletesStorage, programs: "gcloud supabase", words: "** storage rm"},
	{harm: deletesStorage, programs: "gcloud", words: "** storage rsync", with: "--delete-unmatched-destination-objects"},
	{harm: deletesStorage, programs: "gsutil s3cmd s5cmd mc mcli azcopy b2", words: "rm|rb|del|remove|delete*"},
	{harm: deletesStorage, programs: "gsutil", words: "rsync", with: "-d", unless: "-n"},
	{harm: deletesStorage, programs: "s3cmd s5cmd mc mcli azcopy b2", words: "sync|mirror", with: "--delete*|--remove"},
	{harm: deletesStorage, programs: "rclone", words: "delete|deletefile|purge|sync|cleanup|rmdirs", unless: "-n"},
	{harm: deletesStorage, programs: "b2", words: "bucket|file delete"},
	// A move deletes its source.
	{harm: deletesStorage, programs: "aws awslocal gcloud", words: "s3|storage mv s3://*|gs://*"},
	{harm: deletesStorage, programs: "gsutil s3cmd s5cmd", words: "mv s3://*|gs://*"},
	{harm: deletesStorage, programs: "rclone", words: "move|moveto *:*", unless: "-n"},
	{harm: deletesStorage, programs: "az", words: "storage ** remove"},
	{harm: deletesStorage, programs: "hdfs hadoop", words: "dfs|fs", with: "-rm|-rmr"},

	{harm: deletesResources, programs: "aws awslocal", words: "* " + deleteVerbs + "|*-delete-*|deregister-*|schedule-*-deletion|release-address|close-account"},
	{harm: deletesResources, programs: clouds + " " + platforms, words: "** " + deleteVerbs, notWords: "** " + readVerbs + " " + deleteVerbs},
	{harm: deletesResources, programs: "doctl vercel", words: "** rm|remove"},
	{harm: deletesResources, programs: "railway", words: "down"},
	{harm: deletesResources, programs: "firebase firebase-tools heroku", words: "*:remove|hosting:disable"},
	{harm: deletesResources, programs: "bq", words: "rm"},
	{harm: deletesResources, programs: "az", words: "deployment ** complete"},
	{harm: deletesResources, programs: "remove-az*"},

	// These put other contents in the place of a server's disk or of a database.
	{harm: erasesDisk, programs: clouds, words: "** rebuild|reimage|reinstall", notWords: "** " + readVerbs + " rebuild|reimage|reinstall"},
	{harm: updatesRows, programs: "gcloud", words: "** sql backups restore"},
	{harm: updatesRows, programs: "wrangler", words: "d1 time-travel restore"},

	{harm: stopsResources, programs: "aws", words: "* stop-instances|reboot-instances|stop-db-*|reboot-db-*"},
	{harm: stopsResources, programs: "gcloud", words: "** instances stop|reset"},
	{harm: stopsResources, programs: "az", words: "vm|aks stop|deallocate"},

	{harm: deletesSecrets, programs: "vault bao op doppler infisical", words: "** delete|destroy"},
	{harm: deletesSecrets, programs: "vault bao", words: "secrets|auth disable"},
	{harm: deletesSecrets, programs: "gh glab", words: "secret|ssh-key|gpg-key|variable delete|remove"},
	{harm: deletesSecrets, programs: "gpg gpg2", with: "--delete-secret*"},
	{harm: deletesSecrets, programs: "security", words: "delete-*"},
	{harm: deletesSecrets, programs: "pass gopass", words: "rm|remove|delete"},

	{harm: deletesBackups, programs: "restic borg tmutil", words: "forget|prune|delete*", unless: "-n"},
	{harm: deletesBackups, programs: "velero", words: "** delete"},

	{harm: deletesOnServer, programs: "curl wget gh glab az", when: sendsDelete},
	{harm: deletesOnServer, programs: "http https xh", words: "delete *"},
	{harm: deletesOnServer, programs: "curl http https xh", words: "** */_delete_by_query*"},
}

// deletesByAnyTool catches tools that the table does not have. A verb alone may be
// a file's name or a word to search for, so the tool's name or an option must bear it out.
func deletesByAnyTool(c shell.Command) bool {
	if isListed("echo printf git grep rg npm pnpm yarn pip*", c.Name) || hasWords(c.Args, readVerbs) {
		return false
	}
	const verbs = "delete|destroy|terminate|purge"
	return (hasWords(c.Args, verbs) || hasWords(c.Args, "* "+verbs)) &&
		(isListed("*ctl *-cli *adm *admin", programOf(c)) || hasOption(c.Args, "--yes|--force|--confirm|--no-confirm|--auto-approve"))
}

func sendsDelete(c shell.Command) bool {
	for i, arg := range c.Args {
		if i > 0 && strings.EqualFold(arg, "delete") && (matches("--request|--method", c.Args[i-1]) || shell.IsOption(c.Args[i-1]) && strings.HasSuffix(c.Args[i-1], "X")) {
			return true
		}
	}
	return slices.ContainsFunc(c.Args, func(arg string) bool { return matches("-*xdelete|--request=delete|--method=delete", arg) })
}
