package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;

/** The result of {@link Admin#describeFeatures}. */
public record DescribeFeaturesResult(KafkaFuture<FeatureMetadata> featureMetadata) {}
