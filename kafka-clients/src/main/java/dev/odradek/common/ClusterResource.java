package dev.odradek.common;

import org.jspecify.annotations.Nullable;

/** Identifies a cluster. */
public record ClusterResource(@Nullable String clusterId) {}
