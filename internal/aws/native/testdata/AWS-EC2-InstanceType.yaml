Listed: [g5.xlarge, t2.micro]
Missing: t9.micro
World:
  Resources:
    - Type: AWS::EC2::InstanceType
      Properties:
        InstanceType: g5.xlarge
        CurrentGeneration: true
        BareMetal: false
        BurstablePerformanceSupported: false
        FreeTierEligible: false
        HibernationSupported: false
        Hypervisor: nitro
        InstanceStorageSupported: true
        NitroEnclavesSupport: supported
        SupportedBootModes: [legacy-bios, uefi]
        SupportedUsageClasses: [on-demand, spot]
        ProcessorInfo: {Manufacturer: AMD, SupportedArchitectures: [x86_64]}
        VCpuInfo: {DefaultVCpus: 4, DefaultCores: 2, DefaultThreadsPerCore: 2}
        MemoryInfo: {SizeInMiB: 16384}
        NetworkInfo: {NetworkPerformance: Up to 10 Gigabit, MaximumNetworkInterfaces: 4, Ipv4AddressesPerInterface: 15, Ipv6Supported: true, EnaSupport: required, EfaSupported: false}
        EbsInfo: {EbsOptimizedSupport: default, EncryptionSupport: supported, NvmeSupport: required}
        InstanceStorageInfo: {TotalSizeInGB: 250, NvmeSupport: required}
        GpuInfo: {TotalGpuMemoryInMiB: 24576, Gpus: [{Name: A10G, Manufacturer: NVIDIA, Count: 1}]}
    - {Type: AWS::EC2::InstanceType, Properties: {InstanceType: t2.micro, CurrentGeneration: false}}
