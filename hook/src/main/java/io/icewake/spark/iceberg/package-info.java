/** What the hook needs of Iceberg, without any of Iceberg's types. */
@NullMarked
package io.icewake.spark.iceberg;

import org.jspecify.annotations.NullMarked;
