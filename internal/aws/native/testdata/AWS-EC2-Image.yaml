Listed: [ami-1, ami-2]
Missing: ami-9
Owners: [amazon]
World:
  Resources:
    - Type: AWS::EC2::Image
      Properties:
        ImageId: ami-1
        Name: base-1
        Architecture: arm64
        VirtualizationType: hvm
        RootDeviceType: ebs
        RootDeviceName: /dev/xvda
        Description: A base image
        CreationDate: "2019-01-02T03:04:05Z"
        DeprecationTime: "2020-01-02T03:04:05Z"
        LastLaunchedTime: "2021-01-02T03:04:05Z"
        OwnerId: "137112412989"
        ImageOwnerAlias: amazon
        Public: true
        BootMode: uefi
        DeregistrationProtection: disabled
        EnaSupport: true
        FreeTierEligible: true
        Hypervisor: xen
        ImageAllowed: true
        ImageLocation: amazon/base-1
        ImageType: machine
        ImdsSupport: v2.0
        KernelId: aki-1
        Platform: Windows
        PlatformDetails: Windows
        RamdiskId: ari-1
        SourceImageId: ami-0
        SourceImageRegion: us-east-1
        SourceInstanceId: i-1
        SriovNetSupport: simple
        TpmSupport: v2.0
        UsageOperation: RunInstances
        BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeSize: 8, Encrypted: true}}]
        StateReason: {Code: none, Message: none}
        ProductCodes: [{ProductCodeId: p, ProductCodeType: marketplace}]
        Tags: {Name: base}
    - {Type: AWS::EC2::Image, Properties: {ImageId: ami-2, Name: base-2, State: failed, ImageOwnerAlias: amazon}}
    - {Type: AWS::EC2::Image, Properties: {ImageId: ami-3, Name: base-1, OwnerId: "444455556666"}}
