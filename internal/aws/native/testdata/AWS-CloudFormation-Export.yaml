Listed: [network-VpcId, "data:Table"]
Missing: old-VpcId
World:
  Stacks:
    - {Name: network, Exports: {network-VpcId: vpc-1}}
    - {Name: data, Exports: {"data:Table": orders}}
    - {Name: old, Status: DELETE_COMPLETE, Exports: {old-VpcId: vpc-0}}
