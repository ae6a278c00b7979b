# Lists the APIs and versions that a broker serves.
api ApiVersions key=18 versions=0-4 flexible=3+

request
  clientSoftwareName     string 3+
  clientSoftwareVersion  string 3+

response
  errorCode               error
  apiKeys                 []ApiVersion
    apiKey      int16
    minVersion  int16
    maxVersion  int16
  throttleTimeMs          int32 1+
  supportedFeatures       []SupportedFeature 3+ tag=0
    name        string
    minVersion  int16
    maxVersion  int16
  finalizedFeaturesEpoch  int64 3+ tag=1 default=-1
  finalizedFeatures       []FinalizedFeature 3+ tag=2
    name             string
    maxVersionLevel  int16
    minVersionLevel  int16
  zkMigrationReady        bool 3+ tag=3
