package dev.odradek.clients.internal;

import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.AuthenticationException;
import dev.odradek.network.Alarm;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a producer's or consumer's picture of its topics fresh. Confined to the loop, except for the getters. */
public final class MetadataWatch {
    private static final Logger LOG = LoggerFactory.getLogger(MetadataWatch.class);
    private static final long PATIENCE_MS = 2_000;

    /** What to look up. Null stands for all topics. */
    public record Interest(@Nullable Set<String> topics, boolean createMissing) {}

    private final ClusterLinks links;
    private final Backoff backoff;
    private final long maxAgeMs;
    private final Supplier<Interest> interest;
    private final Runnable onUpdate;
    private final Alarm alarm;
    private final SilenceWatch silences;

    private volatile ClusterLayout layout = ClusterLayout.UNKNOWN;
    private volatile @Nullable KafkaException failure;
    private volatile Runnable onRefused = () -> {};
    private boolean asking;
    private boolean askAgain;
    private long answeredMs;

    /** How many lookups have followed each other closely, which suggests that they do not help. */
    private int streak;

    public MetadataWatch(ClusterLinks links, ClientSettings settings, Supplier<Interest> interest, Runnable onUpdate) {
        this.links = links;
        this.backoff = links.loop().backoff();
        this.maxAgeMs = Deadline.after(Math.max(settings.get(ClientKeys.METADATA_MAX_AGE_MS), backoff.firstMs()))
                .timeoutMs();
        this.interest = interest;
        this.onUpdate = onUpdate;
        this.alarm = new Alarm(links.loop().eventLoop(), this::ask);
        this.silences = new SilenceWatch(links.loop().eventLoop(), PATIENCE_MS, this::askAbout);
    }

    public ClusterLayout layout() {
        return layout;
    }

    /** Why the latest lookup failed, if it did. */
    public @Nullable KafkaException failure() {
        return failure;
    }

    /** {@code listener} runs after each lookup that ends in an AuthenticationException. */
    public void onRefused(Runnable listener) {
        onRefused = listener;
    }

    /** From any thread. Throws until a broker accepts this client again. */
    public void throwIfRefused() {
        if (failure instanceof AuthenticationException refused) {
            throw refused;
        }
    }

    /** Makes sure of a lookup within {@code metadata.max.age.ms}. */
    public void keepFresh() {
        alarm.ringBy(Deadline.nowMs() + maxAgeMs);
    }

    /** For when the interest has changed. */
    public void refreshNow() {
        streak = 0;
        refresh();
    }

    /** For when the picture has proved wrong. Call it as often as that happens: lookups are merged and spaced out. */
    public void refresh() {
        if (asking) {
            askAgain = true;
        } else {
            alarm.ringBy(streak == 0 ? Deadline.nowMs() : answeredMs + backoff.afterFailures(streak));
        }
    }

    /**
     * While {@code answer} is overdue, other brokers are asked for the picture. Once this one has left the cluster, that
     * fails the request.
     *
     * @param heldMs how long the request allows the broker to wait
     */
    public void expect(Node broker, CompletableFuture<?> answer, long heldMs) {
        silences.expect(broker, answer, heldMs);
    }

    private void askAbout(Node silent) {
        links.askLast(silent);
        refreshNow();
    }

    private void ask() {
        if (asking) {
            return;
        }
        if (Deadline.nowMs() - answeredMs > 2 * backoff.maxMs()) {
            streak = 0;
        }
        if (streak++ > 0 && failure == null) {
            links.preferAnotherBroker();
        }
        asking = true;
        askAgain = false;
        Interest wanted = interest.get();
        links.lookUp(wanted.topics, wanted.createMissing).whenComplete(this::onAnswer);
    }

    private void onAnswer(ClusterLayout answer, @Nullable Throwable error) {
        asking = false;
        answeredMs = Deadline.nowMs();
        if (error == null) {
            failure = null;
            layout = answer.notBehind(layout);
            keepFresh();
            onUpdate.run();
        } else {
            KafkaException cause = Errors.from(error);
            if (failure == null && cause instanceof ApiException && !(cause instanceof AuthenticationException)) {
                LOG.warn("No broker answers, trying again: {}", cause.getMessage());
            }
            failure = cause;
            if (cause instanceof AuthenticationException) {
                onRefused.run();
            }
        }
        if (askAgain || error != null) {
            refresh();
        }
    }
}
