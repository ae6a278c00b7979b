# Sets the levels of cluster-wide features.
api UpdateFeatures key=57 versions=0-1 flexible=0+

request
  timeoutMs       int32 default=60000
  featureUpdates  []Feature
    feature          string
    maxVersionLevel  int16
    allowDowngrade   bool 0
    upgradeType      int8 1+ default=1
  validateOnly    bool 1+

response
  throttleTimeMs  int32
  errorCode       error
  errorMessage    string?
  results         []Feature
    feature       string
    errorCode     error
    errorMessage  string?
