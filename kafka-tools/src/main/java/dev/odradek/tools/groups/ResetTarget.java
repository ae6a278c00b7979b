package dev.odradek.tools.groups;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ToolException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where {@code --reset-offsets} moves a group to. */
public final class ResetTarget {
    public static final List<String> OPTIONS = List.of(
            "--to-earliest",
            "--to-latest",
            "--to-current",
            "--to-offset",
            "--shift-by",
            "--to-datetime",
            "--by-duration",
            "--from-file");

    @Option(names = "--to-earliest", description = "Reset to the first record.")
    private boolean toEarliest;

    @Option(names = "--to-latest", description = "Reset to the end.")
    private boolean toLatest;

    @Option(names = "--to-current", description = "Keep each offset; a partition without one gets its end.")
    private boolean toCurrent;

    @Option(names = "--to-offset", paramLabel = "N", description = "Reset to this offset.")
    private @Nullable Long toOffset;

    @Option(names = "--shift-by", paramLabel = "N", description = "Move forward, or back if N is negative.")
    private @Nullable Long shiftBy;

    @Option(
            names = "--to-datetime",
            paramLabel = "TIME",
            description = "Reset to a time such as 2024-05-31T14:30:00.000, in UTC unless it ends like +02:00.")
    private @Nullable String toDatetime;

    @Option(names = "--by-duration", paramLabel = "PnDTnHnMnS", description = "Reset to this long ago, such as PT90M.")
    private @Nullable String byDuration;

    @Option(names = "--from-file", paramLabel = "CSV", description = "Reset to the offsets in a file from --export.")
    @Nullable
    Path fromFile;

    /** Where the partitions are to go, which may be outside their logs. Not for {@code --from-file}. */
    Map<TopicPartition, Long> wanted(Partitions cluster, String groupId, Set<TopicPartition> scope)
            throws ExecutionException, InterruptedException {
        if (toEarliest) {
            return cluster.offsets(scope, OffsetSpec.earliest());
        }
        // The ends are read first, so that no record which arrives during a search is skipped.
        Map<TopicPartition, Long> wanted = cluster.offsets(scope, OffsetSpec.latest());
        Long offset = toOffset;
        Long shift = shiftBy;
        if (offset != null) {
            wanted.replaceAll((partition, end) -> offset);
        } else if (toCurrent) {
            wanted.replaceAll(cluster.committed(groupId)::getOrDefault);
        } else if (shift != null) {
            Map<TopicPartition, Long> committed = cluster.committed(groupId);
            wanted.replaceAll((partition, end) -> shifted(partition, committed.get(partition), shift));
        } else if (!toLatest) {
            wanted.putAll(cluster.offsets(scope, OffsetSpec.forTimestamp(Math.max(0, timeMs()))));
        }
        return wanted;
    }

    private static long shifted(TopicPartition partition, @Nullable Long current, long shift) {
        if (current == null) {
            throw new ToolException("Cannot shift " + partition
                    + ", which has no committed offset. Name the others with --topic TOPIC:0,1.");
        }
        return current + Math.min(shift, Long.MAX_VALUE - current);
    }

    private long timeMs() {
        return toDatetime != null
                ? parseTime(toDatetime)
                : System.currentTimeMillis() - parseDuration(requireNonNull(byDuration));
    }

    static long parseTime(String typed) {
        DateTimeFormatter format = new DateTimeFormatterBuilder()
                .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                .appendPattern("[XXX][X]")
                .toFormatter(Locale.ROOT)
                .withResolverStyle(ResolverStyle.STRICT)
                .withZone(ZoneOffset.UTC);
        try {
            return format.parse(typed.strip().replace(' ', 'T'), Instant::from).toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new ToolException(
                    "--to-datetime takes a time such as 2024-05-31T14:30:00.000, not '" + typed + "'.", e);
        }
    }

    private static long parseDuration(String typed) {
        try {
            return Duration.parse(typed.strip()).toMillis();
        } catch (DateTimeException | ArithmeticException e) {
            throw new ToolException("--by-duration takes a duration such as PT90M or P2DT12H, not '" + typed + "'.", e);
        }
    }
}
