package dev.odradek.tools.status;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.tools.cli.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Takes what a sick cluster does answer, and remembers the first failure on each subject. */
final class Answers {
    private final Map<String, String> failures = new LinkedHashMap<>();

    <V> V orElse(String subject, KafkaFuture<V> answer, V otherwise) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            onFailure(subject, e);
            return otherwise;
        }
    }

    /** Those that came. A topic that was deleted meanwhile is no failure. */
    <K, V> Map<K, V> each(String subject, Map<K, KafkaFuture<V>> answers) throws InterruptedException {
        Map<K, V> values = new LinkedHashMap<>();
        for (Map.Entry<K, KafkaFuture<V>> answer : answers.entrySet()) {
            try {
                values.put(answer.getKey(), answer.getValue().get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    onFailure(subject, e);
                }
            }
        }
        return values;
    }

    void onFailure(String subject, Throwable failure) {
        failures.putIfAbsent(subject, subject + ": " + Tool.describe(failure));
    }

    List<String> failures() {
        return List.copyOf(failures.values());
    }
}
