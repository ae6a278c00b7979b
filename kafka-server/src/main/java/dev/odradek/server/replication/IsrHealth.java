package dev.odradek.server.replication;

/**
 * How many copies of a partition are in sync, against how many it should and must have.
 *
 * @param adding those of the replicas that a reassignment has yet to bring in, which are not missed
 * @param minIsr at most the number of replicas
 */
record IsrHealth(int inSync, int replicas, int adding, int minIsr) {
    boolean isUnderReplicated() {
        return inSync < replicas - adding;
    }

    boolean isReassigning() {
        return adding > 0;
    }

    boolean isUnderMinIsr() {
        return inSync < minIsr;
    }

    boolean isAtMinIsr() {
        return inSync == minIsr;
    }
}
