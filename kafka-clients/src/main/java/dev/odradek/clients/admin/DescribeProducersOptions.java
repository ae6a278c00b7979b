package dev.odradek.clients.admin;

import java.util.OptionalInt;

/** Options for {@link Admin#describeProducers}. */
public final class DescribeProducersOptions extends AbstractOptions<DescribeProducersOptions> {
    private OptionalInt brokerId = OptionalInt.empty();

    /** Asks this replica rather than the leader. */
    public DescribeProducersOptions brokerId(int id) {
        brokerId = OptionalInt.of(id);
        return this;
    }

    public OptionalInt brokerId() {
        return brokerId;
    }
}
