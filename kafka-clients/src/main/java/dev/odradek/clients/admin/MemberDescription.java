package dev.odradek.clients.admin;

import java.util.Optional;

/** One member of a group. Its assignment is empty during a rebalance. */
public record MemberDescription(
        String consumerId,
        Optional<String> groupInstanceId,
        String clientId,
        String host,
        MemberAssignment assignment) {}
