package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
import static dev.odradek.protocol.ErrorCode.TOPIC_AUTHORIZATION_FAILED;
import static dev.odradek.tests.permissions.Sample.refused;

import dev.odradek.protocol.message.AlterClientQuotasRequest;
import dev.odradek.protocol.message.AlterConfigsRequest;
import dev.odradek.protocol.message.DescribeClientQuotasRequest;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.IncrementalAlterConfigsRequest;
import dev.odradek.protocol.message.UpdateFeaturesRequest;
import java.util.List;

/** Settings, quotas and features. */
final class SettingSamples {
    static final int TOPIC = 2;
    private static final int BROKER = 4;
    private static final int LOGGERS = 8;

    /** Apache Kafka runs here without the logging library whose levels it would show. */
    private static final String OTHER_BROKER = "99";

    static final List<Sample> ALL = List.of(
            refused(TOPIC_AUTHORIZATION_FAILED, scene -> describe(TOPIC, scene.topic())),
            refused(TOPIC_AUTHORIZATION_FAILED, scene -> describe(TOPIC, scene.missingTopic()))
                    .named("of a missing topic"),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> describe(BROKER, "0"))
                    .named("of a broker"),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> describe(BROKER, "")).named("of all brokers"),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> describe(LOGGERS, OTHER_BROKER))
                    .named("of loggers"),
            refused(TOPIC_AUTHORIZATION_FAILED, scene -> replace(scene, TOPIC, scene.topic(), "retention.ms")),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> replace(scene, BROKER, "", "log.retention.ms"))
                    .named("of all brokers"),
            refused(TOPIC_AUTHORIZATION_FAILED, scene -> set(scene, TOPIC, scene.topic(), "retention.ms")),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> set(scene, BROKER, "0", "log.retention.ms"))
                    .named("of a broker"),
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> set(scene, LOGGERS, OTHER_BROKER, "no.such.logger"))
                    .named("of loggers"),
            refused(CLUSTER_AUTHORIZATION_FAILED, SettingSamples::describeQuotas),
            refused(CLUSTER_AUTHORIZATION_FAILED, SettingSamples::setQuota),
            refused(
                    CLUSTER_AUTHORIZATION_FAILED,
                    scene -> new UpdateFeaturesRequest()
                            .featureUpdates(List.of(new UpdateFeaturesRequest.Feature()
                                    .feature("none")
                                    .maxVersionLevel(1)))));

    private SettingSamples() {}

    static DescribeConfigsRequest describe(int type, String name) {
        return new DescribeConfigsRequest()
                .resources(List.of(new DescribeConfigsRequest.Resource()
                        .resourceType(type)
                        .resourceName(name)
                        .configurationKeys(List.of("retention.ms", "log.retention.ms"))));
    }

    static DescribeClientQuotasRequest describeQuotas(Scene scene) {
        return new DescribeClientQuotasRequest()
                .components(List.of(new DescribeClientQuotasRequest.Component()
                        .entityType("user")
                        .match(scene.user())));
    }

    private static AlterConfigsRequest replace(Scene scene, int type, String name, String key) {
        var resource = new AlterConfigsRequest.Resource()
                .resourceType(type)
                .resourceName(name)
                .configs(List.of(new AlterConfigsRequest.Config().name(key).value("123456789")));
        return new AlterConfigsRequest().resources(List.of(resource)).validateOnly(scene.validateOnly());
    }

    private static IncrementalAlterConfigsRequest set(Scene scene, int type, String name, String key) {
        var resource = new IncrementalAlterConfigsRequest.Resource()
                .resourceType(type)
                .resourceName(name)
                .configs(List.of(
                        new IncrementalAlterConfigsRequest.Config().name(key).value("123456789")));
        return new IncrementalAlterConfigsRequest().resources(List.of(resource)).validateOnly(scene.validateOnly());
    }

    private static AlterClientQuotasRequest setQuota(Scene scene) {
        var entry = new AlterClientQuotasRequest.Entry()
                .entity(List.of(
                        new AlterClientQuotasRequest.Entity().entityType("user").entityName(scene.user())))
                .ops(List.of(new AlterClientQuotasRequest.Operation()
                        .key("producer_byte_rate")
                        .value(1000)));
        return new AlterClientQuotasRequest().entries(List.of(entry)).validateOnly(scene.validateOnly());
    }
}
