package dev.odradek.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class JmxExportTest {
    private static final MetricName NAME = new MetricName.Group("kafka.test", "Test")
            .name("Answer", "An answer.")
            .with("folder", "/a,b=\"*\"");
    private static final String IN_JMX = "kafka.test:type=Test,name=Answer,folder=" + ObjectName.quote("/a,b=\"*\"");

    private final MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();

    private static JmxExport export(Metrics metrics, int value) {
        metrics.gauge(NAME, () -> value);
        JmxExport export = new JmxExport(metrics, 7);
        export.refresh();
        return export;
    }

    private Object valueAt(String suffix) throws JMException {
        return jmx.getAttribute(new ObjectName(IN_JMX + suffix), "Value");
    }

    @Test
    void tooManyPartitionsAreLeftOutWholeAndTheRestStays() throws JMException {
        ObjectName ofPartitions = new ObjectName("kafka.test:topic=t,*");
        Metrics metrics = new Metrics();
        metrics.gauge(NAME.with(new TopicPartition("t", 0)), () -> 0);
        try (JmxExport export = export(metrics, 1)) {
            assertThat(jmx.queryNames(ofPartitions, null)).hasSize(1);

            for (int index = 1; index <= JmxExport.MAX_PARTITION_BEANS; index++) {
                metrics.gauge(NAME.with(new TopicPartition("t", index)), () -> 0);
            }
            export.refresh();

            assertThat(jmx.queryNames(ofPartitions, null)).isEmpty();
            assertThat(valueAt("")).isEqualTo(1);
        }
    }

    @Test
    void brokersInOneJvmKeepApartAndLeaveNothingBehind() throws JMException {
        Metrics metrics = new Metrics();
        try (JmxExport first = export(metrics, 1);
                JmxExport second = export(new Metrics(), 2);
                JmxExport third = export(new Metrics(), 3)) {
            assertThat(valueAt("")).isEqualTo(1);
            assertThat(valueAt(",broker=7")).isEqualTo(2);
            assertThat(valueAt(",broker=7-2")).isEqualTo(3);

            metrics.gauge(NAME, () -> 4);
            first.refresh();
            second.refresh();
            third.refresh();
            assertThat(valueAt("")).isEqualTo(4);
            assertThat(valueAt(",broker=7")).isEqualTo(2);
        }
        assertThat(jmx.queryNames(new ObjectName("kafka.test:*"), null)).isEmpty();
    }
}
