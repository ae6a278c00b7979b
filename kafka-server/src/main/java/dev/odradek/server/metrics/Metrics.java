package dev.odradek.server.metrics;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * One broker's metrics, by Kafka's MBean names. Thread-safe. Look a metric up once and keep it: only marking and
 * recording are cheap enough for a request.
 */
public final class Metrics {
    private static final long ROTATION_NS = TimeUnit.MINUTES.toNanos(1);

    /** Metrics too many to keep, such as those of each partition. They are listed when somebody asks. */
    public interface Source {
        void list(BiConsumer<MetricName, Metric> each);
    }

    private final LongSupplier clockNs;
    private final Map<MetricName, Metric> byName = new ConcurrentHashMap<>();
    private final List<Source> sources = new CopyOnWriteArrayList<>();
    private final List<Runnable> samplers = new CopyOnWriteArrayList<>();
    private final List<Histogram> histograms = new CopyOnWriteArrayList<>();
    private final Set<Meter> awakeMeters = ConcurrentHashMap.newKeySet();
    private final AtomicLong namesVersion = new AtomicLong();
    private volatile long tickedNs;
    private long rotatedNs;

    public Metrics() {
        this(System::nanoTime);
    }

    Metrics(LongSupplier clockNs) {
        this.clockNs = clockNs;
        this.tickedNs = clockNs.getAsLong();
        this.rotatedNs = tickedNs;
    }

    public void gauge(MetricName name, Gauge gauge) {
        byName.put(name, gauge);
        onNamesChanged();
    }

    /** The meter of that name, made if there is none. {@code eventType} is what it counts, such as "bytes". */
    public Meter meter(MetricName name, String eventType) {
        return meter(name, eventType, TimeUnit.SECONDS);
    }

    public Meter meter(MetricName name, String eventType, TimeUnit rateUnit) {
        Metric meter = byName.computeIfAbsent(name, absent -> new Meter(this, eventType, rateUnit));
        onNamesChanged();
        return (Meter) meter;
    }

    /** The histogram of that name, made if there is none. It reports what is recorded times {@code scale}. */
    public Histogram histogram(MetricName name, double scale) {
        Metric histogram = byName.computeIfAbsent(name, absent -> {
            Histogram made = new Histogram(scale);
            histograms.add(made);
            return made;
        });
        onNamesChanged();
        return (Histogram) histogram;
    }

    /** Forgets a meter or a gauge. */
    public void remove(MetricName name) {
        byName.remove(name);
        onNamesChanged();
    }

    /** Its owner calls {@link #onNamesChanged} whenever it would list other names. */
    public void add(Source source) {
        sources.add(source);
        onNamesChanged();
    }

    public void onNamesChanged() {
        namesVersion.incrementAndGet();
    }

    /** Changes whenever {@link #list} would give other names. */
    public long namesVersion() {
        return namesVersion.get();
    }

    /** Runs before each tick, to mark a meter with what has been counted elsewhere. */
    public void beforeTick(Runnable sampler) {
        samplers.add(sampler);
    }

    public void list(BiConsumer<MetricName, Metric> each) {
        byName.forEach(each);
        sources.forEach(source -> source.list(each));
    }

    long nowNs() {
        return clockNs.getAsLong();
    }

    long tickedNs() {
        return tickedNs;
    }

    void onWake(Meter meter) {
        awakeMeters.add(meter);
    }

    /** Moves the averages and percentiles on. Call it every few seconds. */
    public synchronized void tick() {
        samplers.forEach(Runnable::run);
        long nowNs = clockNs.getAsLong();
        for (Meter meter : List.copyOf(awakeMeters)) {
            // Removed first, so that a meter that falls asleep and wakes at once stays listed.
            awakeMeters.remove(meter);
            if (meter.tick(nowNs, nowNs - tickedNs)) {
                awakeMeters.add(meter);
            }
        }
        tickedNs = nowNs;
        if (nowNs - rotatedNs >= ROTATION_NS) {
            rotatedNs = nowNs;
            histograms.forEach(Histogram::rotate);
        }
    }
}
