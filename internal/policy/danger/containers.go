package danger

const (
	deletesVolumes    = "deletes container volumes"
	deletesContainers = "deletes containers or images"
)

const (
	containerTools = "docker podman nerdctl finch"
	composeTools   = "docker-compose podman-compose sail"
)

var containers = []sign{
	{harm: deletesVolumes, programs: containerTools, words: "volume rm|remove|prune"},
	{harm: deletesVolumes, programs: containerTools, words: "system prune", with: "--volumes"},
	{harm: deletesVolumes, programs: containerTools, words: "compose|container down|rm", with: "-v|--volumes"},
	{harm: deletesVolumes, programs: containerTools + " " + composeTools, words: "down|rm", with: "-v|--volumes"},
	{harm: deletesVolumes, programs: "podman", words: "system|machine reset|rm"},

	{harm: deletesContainers, programs: containerTools, words: "system|container|image|builder|buildx|network|pod prune"},
	{harm: deletesContainers, programs: containerTools + " buildah crictl", words: "rm|rmi", with: "-f|-a|--force|--all|--prune"},
	{harm: deletesContainers, programs: containerTools, words: "container|image|pod rm|remove", with: "-f|-a|--force|--all"},
	{harm: deletesContainers, programs: containerTools, words: "rm|rmi", when: takesUnknownList},
	{harm: deletesContainers, programs: containerTools, words: "container|image rm", when: takesUnknownList},
	{harm: deletesContainers, programs: containerTools, words: "compose down", with: "--rmi"},
	{harm: deletesContainers, programs: composeTools, words: "down", with: "--rmi"},
}
