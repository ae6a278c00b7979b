package dev.odradek.tools.status;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.tools.cli.Answers;
import dev.odradek.tools.cli.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Takes what a sick cluster does answer, and remembers the first failure on each subject. */
final class PartialAnswers {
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
        Answers<K, V> came = Answers.await(answers).ignoring(UnknownTopicOrPartitionException.class);
        came.failures().values().forEach(failure -> onFailure(subject, failure));
        return came.values();
    }

    void onFailure(String subject, Throwable failure) {
        failures.putIfAbsent(subject, subject + ": " + Tool.describe(failure));
    }

    List<String> failures() {
        return List.copyOf(failures.values());
    }
}
