package dev.odradek.clients.admin;

import java.util.Map;
import java.util.Optional;

/** The versioned features that a broker supports, and their levels in its cluster. ZooKeeper mode has none. */
public record FeatureMetadata(
        Map<String, FinalizedVersionRange> finalizedFeatures,
        Optional<Long> finalizedFeaturesEpoch,
        Map<String, SupportedVersionRange> supportedFeatures) {}
