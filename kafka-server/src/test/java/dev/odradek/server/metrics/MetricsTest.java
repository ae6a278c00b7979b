package dev.odradek.server.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.metrics.Meter.Window;
import dev.odradek.server.metrics.ReplicaMeters.Event;
import dev.odradek.server.support.Threads;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final MetricName NAME = new MetricName.Group("kafka.test", "Test").name("Things", "Things.");

    private long nowNs = -SECONDS.toNanos(7);
    private final Metrics metrics = new Metrics(() -> nowNs);
    private final Readings readings = new Readings(metrics);

    private void pass(int seconds, Runnable eachSecond) {
        for (int second = 1; second <= seconds; second++) {
            eachSecond.run();
            nowNs += SECONDS.toNanos(1);
            if (second % 5 == 0) {
                metrics.tick();
            }
        }
    }

    @Test
    void aSteadyRateIsRightFromTheFirstTickOn() {
        Meter meter = metrics.meter(NAME, "things");
        for (int seconds : new int[] {5, 55, 3600}) {
            pass(seconds, () -> meter.mark(100));

            assertThat(meter.meanRate()).isCloseTo(100, withinPercentage(0.1));
            for (Window window : Window.values()) {
                assertThat(meter.rate(window)).isCloseTo(100, withinPercentage(0.1));
            }
        }
    }

    @Test
    void aMeterThatSleepsDecaysAndWakesWithoutItsOldRate() {
        Meter meter = metrics.meter(NAME, "things");
        pass(3600, () -> meter.mark(100));

        pass(60, () -> {});
        assertThat(meter.rate(Window.ONE_MINUTE)).isCloseTo(100 / Math.E, withinPercentage(1));
        assertThat(meter.rate(Window.FIVE_MINUTES)).isCloseTo(100 * Math.exp(-0.2), withinPercentage(1));

        pass(3600, () -> {});
        meter.mark(1);
        assertThat(meter.rate(Window.ONE_MINUTE)).isLessThan(0.1);
        pass(600, () -> meter.mark(10));
        assertThat(meter.rate(Window.ONE_MINUTE)).isCloseTo(10, withinPercentage(1));
        assertThat(meter.count()).isEqualTo(360_000 + 1 + 6000);
    }

    @Test
    void percentilesOverSeveralRecordersAreWithinSevenPercent() {
        Random random = new Random(1);
        long[] values =
                random.doubles(10_000).mapToLong(it -> (long) Math.exp(24 * it)).toArray();
        Recorder[] recorders = {new Recorder(), new Recorder()};
        Histogram histogram = metrics.histogram(NAME, 0.5);
        Arrays.stream(recorders).forEach(histogram::include);
        Arrays.stream(values).forEach(value -> recorders[random.nextInt(2)].record(value));
        Arrays.sort(values);

        Histogram.Snapshot seen = histogram.snapshot();
        for (int percent = 1; percent <= 100; percent++) {
            assertThat(seen.quantile(percent / 100.0)).isCloseTo(values[percent * 100 - 1] * 0.5, withinPercentage(7));
        }
        assertThat(seen.count).isEqualTo(values.length);
        assertThat(seen.min).isEqualTo(values[0] * 0.5);
        assertThat(seen.max).isEqualTo(values[values.length - 1] * 0.5);
        assertThat(seen.sum).isEqualTo(Arrays.stream(values).sum() * 0.5);
    }

    @Test
    void percentilesForgetAfterTwoMinutesAndTheMaximumDoesNot() {
        Recorder recorder = new Recorder();
        Histogram histogram = metrics.histogram(NAME, 1);
        histogram.include(recorder);
        assertThat(histogram.snapshot().min).isZero();
        recorder.record(1000);

        pass(115, () -> recorder.record(3));
        assertThat(histogram.snapshot().quantile(1)).isCloseTo(1000, withinPercentage(7));
        assertThat(histogram.snapshot().standardDeviation()).isCloseTo(92.6, withinPercentage(7));
        pass(5, () -> recorder.record(3));
        assertThat(histogram.snapshot().quantile(1)).isEqualTo(3);
        assertThat(histogram.snapshot().max).isEqualTo(1000);
    }

    @Test
    void aFetchCountsUnderTwoNamesWhicheverThreadAnswersIt() {
        RequestMetrics requests = new RequestMetrics(metrics);
        long ms = MILLISECONDS.toNanos(1);
        requests.onAnswered(ApiKey.FETCH, 12, true, 50, ms, 2 * ms, 4 * ms, 0);
        CompletableFuture.runAsync(() -> requests.onAnswered(ApiKey.FETCH, 12, false, 70, 0, ms, 0, 9))
                .join();
        requests.onAnswered(ApiKey.API_VERSIONS, 99, false, 10, 0, 0, 0, 0);
        requests.onError(ApiKey.FETCH, ErrorCode.OFFSET_OUT_OF_RANGE);

        assertThat(readings.now())
                .containsEntry("RequestsPerSec Fetch 12", 2L)
                .containsEntry("RequestsPerSec FetchFollower 12", 1L)
                .containsEntry("RequestsPerSec ApiVersions 0", 1L)
                .containsEntry("TotalTimeMs Fetch", 8.0)
                .containsEntry("RemoteTimeMs FetchFollower", 4.0)
                .containsEntry("ThrottleTimeMs FetchConsumer", 9.0)
                .containsEntry("RequestBytes Fetch", 120.0)
                .containsEntry("ErrorsPerSec Fetch OFFSET_OUT_OF_RANGE", 1L);
    }

    @Test
    void aTopicsMetersGoWithItsLastReplicaAndALateMarkDoesNotBringThemBack() {
        ReplicaMeters.OfTopic orders = new ReplicaMeters(metrics).of("orders");
        orders.retain();
        orders.retain();
        orders.mark(Event.BYTES_IN, 5);
        orders.onRefusedBatch(ErrorCode.NOT_LEADER_OR_FOLLOWER, 9);
        orders.release();
        assertThat(readings.now())
                .containsEntry("BytesInPerSec orders", 5L)
                .containsEntry("FailedProduceRequestsPerSec", 0L);

        orders.release();
        orders.onFetchAnswered(ErrorCode.NONE, false, 7);

        assertThat(readings.now()).containsEntry("BytesInPerSec", 5L).containsEntry("BytesOutPerSec", 7L);
        assertThat(readings.now().keySet()).noneMatch(name -> name.contains("orders"));
    }

    @Test
    void oneBusyWorkerOfFourLeavesThreeQuartersIdle() throws InterruptedException {
        ThreadPoolExecutor pool = Threads.pool("test", 4);
        Executor workers = Utilisation.ofWorkers(metrics, pool);
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<?> finish = new CompletableFuture<>();
        workers.execute(() -> {
            started.countDown();
            finish.join();
        });
        started.await();

        pass(20, () -> {});
        finish.complete(null);
        pool.shutdown();
        assertThat(pool.awaitTermination(60, SECONDS)).isTrue();
        pass(5, () -> {});

        assertThat(readings.now()).containsEntry("RequestHandlerAvgIdlePercent", SECONDS.toNanos(15 + 5));
    }
}
