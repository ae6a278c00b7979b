# A committed offset in __consumer_offsets.
record OffsetCommitValue versions=0-4 flexible=4+
  offset           int64
  leaderEpoch      int32 3+ default=-1
  metadata         string
  commitTimestamp  int64
  expireTimestamp  int64 1 default=-1
