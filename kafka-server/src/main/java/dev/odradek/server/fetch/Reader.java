package dev.odradek.server.fetch;

import dev.odradek.protocol.message.FetchRequest;

/**
 * Who is fetching.
 *
 * @param replicaId negative for a consumer
 * @param brokerEpoch a follower's, or -1
 */
record Reader(int replicaId, long brokerEpoch, int version) {
    private static final int FIRST_VERSION_WITH_TOPIC_IDS = 13;

    static Reader of(FetchRequest request, int version) {
        FetchRequest.ReplicaState state = request.replicaState();
        return state == null
                ? new Reader(request.replicaId(), -1, version)
                : new Reader(state.replicaId(), state.replicaEpoch(), version);
    }

    boolean isFollower() {
        return replicaId >= 0;
    }

    boolean usesTopicIds() {
        return version >= FIRST_VERSION_WITH_TOPIC_IDS;
    }
}
