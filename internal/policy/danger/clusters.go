package danger

const (
	deletesCluster     = "deletes a cluster"
	deletesFromCluster = "deletes from a cluster"
	stopsWorkloads     = "stops workloads in a cluster"
)

const kubeTools = "kubectl oc k kubecolor microk8s.kubectl"

var clusters = []sign{
	{harm: deletesCluster, programs: "kind minikube kops", words: "delete"},
	{harm: deletesCluster, programs: "eksctl", words: "delete cluster"},
	{harm: deletesCluster, programs: "k3d talosctl", words: "cluster delete|rm|destroy"},
	{harm: deletesCluster, programs: "kubeadm talosctl microk8s k0s", words: "reset"},

	{harm: deletesFromCluster, programs: kubeTools, words: "delete"},
	{harm: deletesFromCluster, programs: kubeTools, words: "apply", with: "--prune|--force"},
	{harm: deletesFromCluster, programs: kubeTools, words: "replace", with: "--force"},
	{harm: deletesFromCluster, programs: "helm", words: "uninstall|delete|del|un"},
	{harm: deletesFromCluster, programs: "helmfile skaffold tilt devspace kapp flux istioctl linkerd cilium", words: "destroy|delete|down|purge|uninstall"},
	{harm: deletesFromCluster, programs: "eksctl", words: "delete", notWords: "delete cluster"},
	{harm: deletesFromCluster, programs: "argocd nomad consul", words: "* delete|rm|purge|deregister"},
	{harm: deletesFromCluster, programs: "argocd", words: "app sync", with: "--prune|--force|--replace"},
	{harm: deletesFromCluster, programs: "argo", words: "delete"},
	{harm: deletesFromCluster, programs: "docker", words: "stack|service|node|secret rm|remove|down"},
	{harm: deletesFromCluster, programs: "docker", words: "swarm leave"},

	{harm: stopsWorkloads, programs: kubeTools + " eksctl", words: "drain"},
	{harm: stopsWorkloads, programs: "oc", words: "adm drain"},
	{harm: stopsWorkloads, programs: kubeTools, words: "scale", with: "--replicas=0"},
	{harm: stopsWorkloads, programs: kubeTools, words: "scale ** 0", with: "--replicas"},
	{harm: stopsWorkloads, programs: "nomad", words: "stop"},
	{harm: stopsWorkloads, programs: "nomad", words: "job|node stop|drain", unless: "-disable"},
}
