# What a member tells the sticky assignor of its past. No version precedes it: the length tells.
record StickyAssignorUserData versions=0-1
  previousAssignment  []Topic
    topic       string
    partitions  []int32
  generation          int32 1+ default=-1
