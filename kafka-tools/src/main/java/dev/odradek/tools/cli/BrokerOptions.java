package dev.odradek.tools.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the cluster is, for the tools in which {@code --broker-list} means addresses. */
public final class BrokerOptions extends ClusterOptions {
    @Option(
            names = "--broker-list",
            paramLabel = "HOST:PORT,...",
            description = "An older name for --bootstrap-server.")
    private @Nullable String brokerList;

    @Override
    @Nullable
    String typedAddresses() {
        String current = super.typedAddresses();
        return current != null ? current : brokerList;
    }
}
