package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.acl.AclBinding;
import java.util.Collection;

/** The result of {@link Admin#describeAcls}. */
public record DescribeAclsResult(KafkaFuture<Collection<AclBinding>> values) {}
