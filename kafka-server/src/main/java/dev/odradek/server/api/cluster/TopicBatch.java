package dev.odradek.server.api.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.controller.NewTopic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** What the requests that change topics share: each topic succeeds or fails by itself, and gets one answer. */
final class TopicBatch {
    /** Bounds the memory and the time that one request can take from the controller. */
    private static final int MAX_PARTITIONS = 100_000;

    private TopicBatch() {}

    static <T, R> CompletableFuture<List<R>> change(
            List<T> topics,
            Function<T, Object> identity,
            Function<T, CompletableFuture<R>> change,
            BiFunction<T, RefusedException, R> refuse) {
        Map<Object, List<T>> mentions = topics.stream().collect(groupingBy(identity, LinkedHashMap::new, toList()));
        List<CompletableFuture<R>> answers = new ArrayList<>();
        for (List<T> same : mentions.values()) {
            answers.add(CompletableFuture.completedFuture(same)
                    .thenApply(TopicBatch::onlyMention)
                    .thenCompose(change)
                    .exceptionally(failure -> refuse.apply(same.get(0), refusalIn(failure))));
        }
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> answers.stream().map(CompletableFuture::join).toList());
    }

    /** Call it for each topic of a request whose topics together have {@code total} partitions. */
    static void requireModest(long total) {
        if (total > MAX_PARTITIONS) {
            throw new RefusedException(
                    ErrorCode.INVALID_PARTITIONS,
                    "One request can ask for at most " + MAX_PARTITIONS + " partitions, not " + total + ".");
        }
    }

    /** A topic that is over its own limit is refused by itself, and does not count against the others. */
    static <T> long countPartitions(List<T> topics, ToIntFunction<T> partitions) {
        return topics.stream()
                .mapToInt(partitions)
                .filter(count -> count > 0 && count <= NewTopic.MAX_PARTITIONS)
                .asLongStream()
                .sum();
    }

    private static <T> T onlyMention(List<T> mentions) {
        if (mentions.size() > 1) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST, "The request names this topic more than once.");
        }
        return mentions.get(0);
    }

    private static RefusedException refusalIn(Throwable failure) {
        RefusedException refusal = RefusedException.in(failure);
        if (refusal == null) {
            throw new CompletionException(failure);
        }
        return refusal;
    }
}
