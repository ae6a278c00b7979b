package dev.odradek.tools.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.protocol.Messages;
import dev.odradek.tools.cli.ToolException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how much of each record a dump shows. */
public final class RecordOptions {
    @Option(names = "--deep-iteration", description = "Print a line for each record.")
    private boolean deepIteration;

    @Option(names = "--print-data-log", description = "Print keys and values too. Every decoder implies this.")
    private boolean printData;

    @Option(names = "--skip-record-metadata", description = "Leave out each record's offset, time, sizes and headers.")
    boolean skipMetadata;

    @Option(names = "--offsets-decoder", description = "Decode the records of __consumer_offsets.")
    private boolean offsets;

    @Option(names = "--transaction-log-decoder", description = "Decode the records of __transaction_state.")
    private boolean transactions;

    @Option(
            names = "--key-decoder-class",
            paramLabel = "NAME",
            description = "StringDecoder (the default), IntegerDecoder, LongDecoder or DefaultDecoder (bytes).")
    private @Nullable String keyDecoder;

    @Option(names = "--value-decoder-class", paramLabel = "NAME", description = "The same, for values.")
    private @Nullable String valueDecoder;

    boolean showsRecords() {
        return deepIteration || showsData();
    }

    boolean showsData() {
        return printData || offsets || transactions || keyDecoder != null || valueDecoder != null;
    }

    RecordDecoder decoder() {
        if ((offsets && transactions) || ((offsets || transactions) && (keyDecoder != null || valueDecoder != null))) {
            throw new ToolException("--offsets-decoder and --transaction-log-decoder each go with no other decoder.");
        }
        if (offsets) {
            return new OffsetsDecoder();
        }
        if (transactions) {
            return new TransactionsDecoder();
        }
        Function<byte[], String> keys = named(keyDecoder);
        Function<byte[], String> values = named(valueDecoder);
        return (key, value) -> new RecordDecoder.Text(
                key == null ? null : keys.apply(key), value == null ? null : values.apply(value));
    }

    /** Kafka has had these classes in two packages, so the package is ignored. */
    private static Function<byte[], String> named(@Nullable String name) {
        return switch (name == null ? "StringDecoder" : name.substring(name.lastIndexOf('.') + 1)) {
            case "StringDecoder" -> bytes -> new String(bytes, UTF_8);
            case "IntegerDecoder" ->
                bytes -> String.valueOf(Messages.reader(bytes).readInt32());
            case "LongDecoder" -> bytes -> String.valueOf(Messages.reader(bytes).readInt64());
            case "DefaultDecoder" -> Arrays::toString;
            default ->
                throw new ToolException("'" + name
                        + "' is no decoder: use StringDecoder, IntegerDecoder, LongDecoder or DefaultDecoder.");
        };
    }
}
