package dev.odradek.server.monitor;

/** Where a broker is in its life, with Kafka's number for that. */
public enum BrokerState {
    STARTING(1, "starting"),
    RECOVERY(2, "loading its logs"),
    RUNNING(3, "running"),
    PENDING_CONTROLLED_SHUTDOWN(6, "handing over its partitions"),
    SHUTTING_DOWN(7, "stopping");

    final byte code;
    final String activity;

    BrokerState(int code, String activity) {
        this.code = (byte) code;
        this.activity = activity;
    }
}
