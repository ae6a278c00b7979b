package dev.odradek.tools.cli;

import dev.odradek.common.KafkaFuture;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** How an admin call ended for each of its topics, partitions or brokers. */
public record Answers<K, V extends @Nullable Object>(Map<K, V> values, Map<K, Throwable> failures) {
    public static <K, V extends @Nullable Object> Answers<K, V> await(Map<K, KafkaFuture<V>> futures)
            throws InterruptedException {
        Answers<K, V> answers = new Answers<>(new LinkedHashMap<>(), new LinkedHashMap<>());
        for (Map.Entry<K, KafkaFuture<V>> future : futures.entrySet()) {
            try {
                answers.values.put(future.getKey(), future.getValue().get());
            } catch (ExecutionException e) {
                answers.failures.put(future.getKey(), Objects.requireNonNullElse(e.getCause(), e));
            }
        }
        return answers;
    }

    public Answers<K, V> ignoring(Class<? extends Throwable> harmless) {
        Map<K, Throwable> others = new LinkedHashMap<>(failures);
        others.values().removeIf(harmless::isInstance);
        return new Answers<>(values, others);
    }

    /** The values, unless anything failed. {@code action} begins the message. */
    public Map<K, V> require(String action) {
        if (!failures.isEmpty()) {
            throw failure(action);
        }
        return values;
    }

    private ToolException failure(String action) {
        Throwable first = failures.values().iterator().next();
        String share = values.isEmpty() && failures.size() == 1
                ? ""
                : " for " + failures.size() + " of " + (failures.size() + values.size()) + ", first";
        return new ToolException(action + " failed" + share + ": " + Tool.describe(first), first);
    }
}
