package dev.odradek.server.monitor;

import dev.odradek.server.metrics.Gauge;
import dev.odradek.server.metrics.Histogram;
import dev.odradek.server.metrics.Meter;
import dev.odradek.server.metrics.Metric;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;

/** A metric with the attributes that Kafka gives one of its kind. */
final class MetricBean implements DynamicMBean {
    private final String help;

    /** It changes when a topic is deleted and made again under its name. */
    private volatile Metric metric;

    MetricBean(String help, Metric metric) {
        this.help = help;
        this.metric = metric;
    }

    void show(Metric current) {
        metric = current;
    }

    private Map<String, Object> attributes() {
        Metric shown = metric;
        Map<String, Object> values = new LinkedHashMap<>();
        if (shown instanceof Gauge gauge) {
            values.put("Value", gauge.value());
        } else if (shown instanceof Meter meter) {
            values.put("Count", meter.count());
            values.put("EventType", meter.eventType());
            values.put("RateUnit", meter.rateUnit());
            values.put("MeanRate", meter.meanRate());
            values.put("OneMinuteRate", meter.rate(Meter.Window.ONE_MINUTE));
            values.put("FiveMinuteRate", meter.rate(Meter.Window.FIVE_MINUTES));
            values.put("FifteenMinuteRate", meter.rate(Meter.Window.FIFTEEN_MINUTES));
        } else if (shown instanceof Histogram histogram) {
            Histogram.Snapshot snapshot = histogram.snapshot();
            values.put("Count", snapshot.count);
            values.put("Min", snapshot.min);
            values.put("Max", snapshot.max);
            values.put("Mean", snapshot.mean());
            values.put("StdDev", snapshot.standardDeviation());
            for (Percentile percentile : Percentile.ALL) {
                values.put(percentile.attribute(), snapshot.quantile(percentile.quantile()));
            }
        }
        return values;
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        Object value = attributes().get(name);
        if (value == null) {
            throw new AttributeNotFoundException(name);
        }
        return value;
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        Map<String, Object> values = attributes();
        AttributeList found = new AttributeList();
        for (String name : names) {
            if (values.containsKey(name)) {
                found.add(new Attribute(name, values.get(name)));
            }
        }
        return found;
    }

    /** A gauge is not read for this, since that may take a pass over all partitions. */
    @Override
    public MBeanInfo getMBeanInfo() {
        Map<String, Object> samples = metric instanceof Gauge ? Map.of("Value", new Object()) : attributes();
        MBeanAttributeInfo[] attributes = samples.entrySet().stream()
                .map(sample -> new MBeanAttributeInfo(
                        sample.getKey(), typeOf(sample.getValue()), sample.getKey(), true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(MetricBean.class.getName(), help, attributes, null, null, null);
    }

    private static String typeOf(Object value) {
        return value instanceof Long
                ? "long"
                : value instanceof Double ? "double" : value.getClass().getName();
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " is read-only");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(operation));
    }
}
