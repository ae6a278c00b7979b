package dev.odradek.tests.harness;

import java.util.List;

/** The throttle settings of a cluster, as ZooKeeper has them. */
public record Throttles(Cluster cluster) {
    /** One line of JSON for each of the topics, and of the brokers, that has any. */
    public List<String> of(String... topics) {
        StringBuilder commands = new StringBuilder();
        List.of(topics).forEach(topic -> commands.append("get /config/topics/" + topic + "\n"));
        cluster.brokers().forEach(broker -> commands.append("get /config/brokers/" + broker.id() + "\n"));
        return Installation.CHECKOUT
                .script("zookeeper-shell.sh", cluster.zooKeepers().connectString())
                .run(commands.toString())
                .stdout()
                .lines()
                .filter(line -> line.contains(".throttled.") || line.contains("replica.alter.log.dirs"))
                .toList();
    }
}
