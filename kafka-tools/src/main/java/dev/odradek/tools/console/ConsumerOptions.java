package dev.odradek.tools.console;

import dev.odradek.clients.consumer.Consumer;
import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.TopicPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the console consumer reads, and from where. */
public final class ConsumerOptions {
    private static final String GROUP_ID = "group.id";
    private static final String OFFSET_RESET = "auto.offset.reset";
    private static final String EARLIEST = "earliest";
    private static final String LATEST = "latest";

    @Option(names = "--topic", paramLabel = "NAME", description = "The topic to read.")
    private @Nullable String topic;

    @Option(
            names = {"--include", "--whitelist"},
            paramLabel = "REGEX",
            converter = TopicPattern.class,
            description = "Read every topic whose name matches.")
    private @Nullable Pattern include;

    @Option(names = "--from-beginning", description = "Start at the oldest record, unless the group has an offset.")
    private boolean fromBeginning;

    @Option(
            names = "--group",
            paramLabel = "ID",
            description = "Share the work with this group, and save offsets in it.")
    private @Nullable String group;

    @Option(names = "--partition", paramLabel = "N", description = "Read this one partition.")
    private @Nullable Integer partition;

    @Option(
            names = "--offset",
            paramLabel = "OFFSET",
            description = "Where to start in it: a number, earliest or latest.")
    private @Nullable String offset;

    @Option(names = "--isolation-level", paramLabel = "LEVEL", description = "read_uncommitted or read_committed.")
    private @Nullable String isolationLevel;

    @Option(names = "--consumer-property", paramLabel = "KEY=VALUE", description = "A consumer setting.")
    private List<String> pairs = new ArrayList<>();

    @Option(names = "--consumer.config", paramLabel = "FILE", description = "A file of consumer settings.")
    private @Nullable Path file;

    public Optional<String> topic() {
        return Optional.ofNullable(topic);
    }

    /** Checks the options against each other, and returns the consumer's settings. */
    public Map<String, Object> settings() {
        checkSource();
        Map<String, Object> settings = new HashMap<>(KeyValues.of(file, pairs));
        if (group != null) {
            impose(settings, GROUP_ID, group, "--group");
        }
        if (fromBeginning) {
            impose(settings, OFFSET_RESET, EARLIEST, "--from-beginning");
        }
        if (isolationLevel != null) {
            settings.put("isolation.level", isolationLevel);
        }
        if (partition != null && settings.containsKey(GROUP_ID)) {
            throw new ToolException("--partition does not go with a group, which assigns the partitions itself.");
        }
        // Nobody could come back to the offsets of a group that was made up here.
        settings.putIfAbsent("enable.auto.commit", settings.containsKey(GROUP_ID));
        if (partition == null) {
            settings.putIfAbsent(
                    GROUP_ID, "console-consumer-" + ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
        }
        settings.putIfAbsent("client.id", "console-consumer");
        settings.putIfAbsent("allow.auto.create.topics", false);
        return settings;
    }

    /** For a topic that appears after the command began: every record in it is new, so none may be passed over. */
    public static void readFromTheStart(Map<String, Object> settings) {
        settings.putIfAbsent(OFFSET_RESET, EARLIEST);
    }

    /** Points {@code consumer} at the records to read. The topic, if there is one, exists. */
    public void start(Consumer<byte[], byte[]> consumer) {
        if (topic == null) {
            consumer.subscribe(Objects.requireNonNull(include));
        } else if (partition == null) {
            consumer.subscribe(List.of(topic));
        } else {
            assign(consumer, new TopicPartition(topic, partition));
        }
    }

    private void assign(Consumer<byte[], byte[]> consumer, TopicPartition chosen) {
        int count = consumer.partitionsFor(chosen.topic()).size();
        // None: this broker has yet to hear of a topic that another one has just reported.
        if (count > 0 && (chosen.partition() < 0 || chosen.partition() >= count)) {
            throw new ToolException("Topic '" + chosen.topic() + "' has the partitions 0 to " + (count - 1) + ", not "
                    + chosen.partition() + ".");
        }
        consumer.assign(List.of(chosen));
        if (offset != null) {
            switch (offset.toLowerCase(Locale.ROOT)) {
                case EARLIEST -> consumer.seekToBeginning(List.of(chosen));
                case LATEST -> consumer.seekToEnd(List.of(chosen));
                default -> consumer.seek(chosen, Long.parseLong(offset));
            }
        }
    }

    private void checkSource() {
        if ((topic == null) == (include == null)) {
            throw new ToolException("Give either --topic or --include.");
        }
        String problem = topic == null ? null : TopicNames.problemWith(topic);
        if (problem != null) {
            throw new ToolException(problem + " To read several topics, use --include.");
        }
        if (partition != null && topic == null) {
            throw new ToolException("--partition needs --topic.");
        }
        if (offset != null && (partition == null || fromBeginning)) {
            throw new ToolException("--offset needs --partition, and does not go with --from-beginning.");
        }
        if (offset != null && !offset.matches("(?i)earliest|latest|\\d{1,18}")) {
            throw new ToolException("--offset takes a number from 0, earliest or latest, not '" + offset + "'.");
        }
    }

    private static void impose(Map<String, Object> settings, String key, String value, String option) {
        Object other = settings.put(key, value);
        if (other != null && !other.toString().strip().equals(value)) {
            throw new ToolException(option + " contradicts the setting " + key + "=" + other + ". Drop one of them.");
        }
    }
}
