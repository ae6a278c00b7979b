package dev.odradek.tests.harness;

/** A command-line tool that each implementation ships, run as its script runs it. */
public enum OwnTool {
    TOPICS("kafka-topics.sh", "org.apache.kafka.tools.TopicCommand"),
    CONSOLE_PRODUCER("kafka-console-producer.sh", "org.apache.kafka.tools.ConsoleProducer"),
    CONSOLE_CONSUMER("kafka-console-consumer.sh", "org.apache.kafka.tools.consumer.ConsoleConsumer");

    private final String script;
    private final String apacheClass;

    OwnTool(String script, String apacheClass) {
        this.script = script;
        this.apacheClass = apacheClass;
    }

    public Program of(Implementation owner, Clients cluster) {
        Program tool = switch (owner) {
            case ODRADEK -> Installation.CHECKOUT.script(script);
            case APACHE_2 -> throw new IllegalArgumentException(owner.label() + " has other classes");
            case APACHE_3 ->
                apache(ApacheKafka.V3, this == CONSOLE_PRODUCER ? "kafka.tools.ConsoleProducer" : apacheClass);
            case APACHE_4 -> apache(ApacheKafka.V4, apacheClass);
        };
        return tool.args("--bootstrap-server", cluster.bootstrapServers());
    }

    private static Program apache(ApacheKafka release, String mainClass) {
        return release.java(mainClass, Jvm.APACHE_TOOL_OPTIONS, "warn");
    }
}
