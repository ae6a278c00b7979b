package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.TopicLayout;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the application asked to read. It belongs to the application's thread, except for {@link #interest}. */
final class Selection {
    /** The ways to ask, which exclude each other. */
    enum Kind {
        NOTHING,
        TOPICS,
        PATTERN,
        PARTITIONS
    }

    private final boolean excludeInternal;
    private Kind kind = Kind.NOTHING;
    private Set<String> topics = Set.of();
    private @Nullable Pattern pattern;
    private @Nullable ClusterLayout seen;
    private volatile @Nullable Set<String> interest = Set.of();

    Selection(boolean excludeInternal) {
        this.excludeInternal = excludeInternal;
    }

    Kind kind() {
        return kind;
    }

    /** From any thread: the topics to look up, or null for all. */
    @Nullable
    Set<String> interest() {
        return interest;
    }

    /** The topics that were named or that match. */
    Set<String> topics() {
        return kind == Kind.PARTITIONS ? Set.of() : topics;
    }

    void name(Kind wanted, Collection<String> names) {
        if (names.stream().anyMatch(name -> name == null || name.isBlank())) {
            throw new IllegalArgumentException("A topic's name cannot be null or empty");
        }
        change(wanted);
        topics = Collections.unmodifiableSet(new TreeSet<>(names));
        interest = topics;
    }

    void match(Pattern wanted) {
        if (wanted == null || wanted.pattern().isEmpty()) {
            throw new IllegalArgumentException("A pattern cannot be null or empty");
        }
        change(Kind.PATTERN);
        pattern = wanted;
        interest = null;
    }

    private void change(Kind wanted) {
        if (kind != wanted && kind != Kind.NOTHING && wanted != Kind.NOTHING) {
            throw new IllegalStateException(
                    "Topics, a pattern and assigned partitions exclude each other. Unsubscribe first");
        }
        kind = wanted;
        pattern = null;
        seen = null;
    }

    /**
     * The topics with which to join a group, or null if there is no call to join yet. Throws, once for each lookup, if
     * a topic can never be read.
     */
    @Nullable
    @SuppressWarnings("ReferenceEquality") // Every poll asks, and each lookup makes a new layout.
    Set<String> topicsToJoinWith(ClusterLayout layout) {
        if (layout != seen) {
            seen = layout;
            adopt(layout);
        }
        boolean ready = kind == Kind.TOPICS
                || (kind == Kind.PATTERN && !layout.brokers().isEmpty());
        return ready ? topics : null;
    }

    private void adopt(ClusterLayout layout) {
        Pattern wanted = pattern;
        if (wanted != null) {
            topics = layout.topics().values().stream()
                    .filter(topic -> !(topic.internal() && excludeInternal)
                            && wanted.matcher(topic.name()).matches())
                    .map(TopicLayout::name)
                    .collect(Collectors.toUnmodifiableSet());
        }
        topics.stream().map(layout::topic).filter(topic -> !topic.mayAppear()).forEach(TopicLayout::checked);
    }
}
