// The names that are the same at every site. They identify nobody, and a diagnosis cannot be read without them.

const listWords = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Every name in these domains is an API group or the prefix of a label, such as `config.openshift.io`. */
const API_DOMAINS = listWords(`
  k8s.io x-k8s.io kubernetes.io openshift.io coreos.com metal3.io cncf.io operatorframework.io k8s.ovn.org etcd.io
  argoproj.io fluxcd.io cert-manager.io kubevirt.io nmstate.io istio.io knative.dev tekton.dev
  strimzi.io k8s.elastic.co crossplane.io keda.sh kyverno.io gatekeeper.sh external-secrets.io velero.io rook.io
  submariner.io maistra.io kiali.io metallb.io cilium.io projectcalico.org tigera.io stackrox.io opentelemetry.io
  open-cluster-management.io csi.aws.com csi.azure.com csi.storage.gke.io csi.vsphere.vmware.com csi.ceph.com
`);

/** Public registries, services and bug trackers. Other hosts in their domains may be someone's cluster. */
const PUBLIC_HOSTS = listWords(`
  quay.io cdn.quay.io cdn01.quay.io cdn02.quay.io cdn03.quay.io registry.redhat.io registry.access.redhat.com
  registry.connect.redhat.com registry.ci.openshift.org docker.io registry-1.docker.io ghcr.io gcr.io k8s.gcr.io
  mcr.microsoft.com public.ecr.aws api.openshift.com docs.openshift.com mirror.openshift.com access.redhat.com
  cloud.redhat.com console.redhat.com docs.redhat.com sso.redhat.com bugzilla.redhat.com issues.redhat.com
  redhat.atlassian.net github.com golang.org google.golang.org
`);

/** Words of Kubernetes and of reports, and the usual names of accounts, roles and environments. */
export const COMMON_WORDS = listWords(`
  admin administrator agent alert alertmanager amazonaws and api apiserver app apps audit aws azure backup bootstrap
  build builder catalog client cloud cluster clusteroperator clusters clusterversion compute condition config console container control controller
  core corp csv data default demo deploy deployer deployment dev developer endpoint error etcd event example false
  file finding for gcp gmail google group groups guest health home host image incident infra ingress install installer
  internal job kube kubeadmin kubectl kubelet kubernetes lab leader local localdomain localhost log login logs machine
  manager master masters metrics monitor name namespace network nil node nodes none not null oauth object olm
  openshift operator operators owner plane platform pod pods pool prod production prometheus proxy ready redhat
  registry report resource root router rule runner scheduler secret server service serviceaccount shared spec stage staging stats
  status storage subject system test the true unknown update upgrade user users version vsphere webhook worker workers
  write writer writes
`);

/** Whether a lower-case name is a public host, or lies in a domain of API groups. */
export function isPublicDomain(name: string): boolean {
  const labels = name.split('.');
  return PUBLIC_HOSTS.has(name) || labels.some((_, index) => API_DOMAINS.has(labels.slice(index).join('.')));
}
