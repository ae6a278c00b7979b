package dev.odradek.server.monitor;

import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.metrics.Metric;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.MBeanServerFactory;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mirrors the registry into JMX, from the moment that something in the JVM starts an MBean server: a JMX port, an agent
 * or a console that attaches. Until then it costs no memory.
 */
final class JmxExport implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JmxExport.class);
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\w.-]+");

    /** A bean takes about 700 bytes of heap. */
    static final int MAX_PARTITION_BEANS = 30_000;

    /** The endings that the brokers of this JVM have put on their names. */
    private static final Set<String> SUFFIXES = ConcurrentHashMap.newKeySet();

    private final Metrics metrics;
    private final String suffix;
    private final Map<MetricName, MetricBean> beans = new HashMap<>();
    private long namesVersion = -1;
    private boolean warned;
    private boolean closed;

    JmxExport(Metrics metrics, int brokerId) {
        this.metrics = metrics;
        this.suffix = claimSuffix(brokerId);
    }

    /** The first broker in a JVM has Kafka's names as they are. */
    private static String claimSuffix(int brokerId) {
        String suffix = "";
        for (int attempt = 1; !SUFFIXES.add(suffix); attempt++) {
            suffix = ",broker=" + brokerId + (attempt == 1 ? "" : "-" + attempt);
        }
        return suffix;
    }

    synchronized void refresh() {
        long version = metrics.namesVersion();
        if (closed
                || version == namesVersion
                || MBeanServerFactory.findMBeanServer(null).isEmpty()) {
            return;
        }
        namesVersion = version;
        Map<MetricName, Metric> current = affordableMetrics();
        beans.keySet().stream()
                .filter(name -> !current.containsKey(name))
                .toList()
                .forEach(this::unregister);
        current.forEach((name, metric) ->
                beans.computeIfAbsent(name, absent -> register(name, metric)).show(metric));
    }

    /** Has the metrics of all partitions or of none, since a sum over some would mislead. */
    private Map<MetricName, Metric> affordableMetrics() {
        Map<MetricName, Metric> chosen = new HashMap<>();
        Map<MetricName, Metric> ofPartitions = new HashMap<>();
        metrics.list((name, metric) -> {
            if (!name.isOfPartition()) {
                chosen.put(name, metric);
            } else if (ofPartitions.size() <= MAX_PARTITION_BEANS) {
                ofPartitions.put(name, metric);
            }
        });
        if (ofPartitions.size() <= MAX_PARTITION_BEANS) {
            chosen.putAll(ofPartitions);
        } else if (!warned) {
            warned = true;
            LOG.warn(
                    "JMX leaves out the metrics of single partitions, which would be over {} MBeans. {} has them all",
                    MAX_PARTITION_BEANS,
                    BrokerKeys.METRICS_HTTP_LISTENER);
        }
        return chosen;
    }

    private MetricBean register(MetricName name, Metric metric) {
        MetricBean bean = new MetricBean(name.help(), metric);
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(bean, objectName(name));
        } catch (JMException e) {
            LOG.warn("JMX will lack {}: {}", name.name(), e.toString());
        }
        return bean;
    }

    private void unregister(MetricName name) {
        beans.remove(name);
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(objectName(name));
        } catch (JMException e) {
            LOG.debug("{} has left JMX already", name.name(), e);
        }
    }

    private ObjectName objectName(MetricName name) throws MalformedObjectNameException {
        StringBuilder text = new StringBuilder(name.domain() + ":type=" + name.type() + ",name=" + name.name());
        for (MetricName.Tag tag : name.tags()) {
            String value = PLAIN_VALUE.matcher(tag.value()).matches() ? tag.value() : ObjectName.quote(tag.value());
            text.append(',').append(tag.key()).append('=').append(value);
        }
        return new ObjectName(text + suffix);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Set.copyOf(beans.keySet()).forEach(this::unregister);
            SUFFIXES.remove(suffix);
        }
    }
}
