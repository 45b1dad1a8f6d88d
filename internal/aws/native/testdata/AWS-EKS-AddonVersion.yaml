Listed: ["vpc-cni|1.32|v1.19.5-eksbuild.1", "vpc-cni|1.33|v1.19.5-eksbuild.1", "vpc-cni|1.33|v1.20.0-eksbuild.1"]
Missing: vpc-cni|1.32|v1.20.0-eksbuild.1
ResourceModel: {AddonName: vpc-cni}
World:
  Resources:
    - {Type: AWS::EKS::AddonVersion, Properties: {AddonName: vpc-cni, KubernetesVersion: "1.32", AddonVersion: v1.19.5-eksbuild.1, Architecture: [amd64, arm64]}}
    - {Type: AWS::EKS::AddonVersion, Properties: {AddonName: vpc-cni, KubernetesVersion: "1.33", AddonVersion: v1.19.5-eksbuild.1, DefaultVersion: true}}
    - {Type: AWS::EKS::AddonVersion, Properties: {AddonName: vpc-cni, KubernetesVersion: "1.33", AddonVersion: v1.20.0-eksbuild.1, DefaultVersion: false}}
    - {Type: AWS::EKS::AddonVersion, Properties: {AddonName: coredns, KubernetesVersion: "1.33", AddonVersion: v1.12.1-eksbuild.2}}
