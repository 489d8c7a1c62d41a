/** Turns records into OpenLineage events, and delivers these through OpenLineage's transports. */
@NullMarked
package io.icewake.sink.openlineage;

import org.jspecify.annotations.NullMarked;
