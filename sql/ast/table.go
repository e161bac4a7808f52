package ast

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// CreateTable is CREATE [OR REPLACE] TABLE, or REPLACE TABLE. It has at most one of Columns, Like and Query.
type CreateTable struct {
	Name Name
	// Replace is set for both forms that replace, and MustExist for REPLACE TABLE.
	Replace, MustExist, IfNotExists bool

	Columns []ColumnDefinition // those that PARTITIONED BY declares come last
	Like    Name
	Query   *Query

	Format           string // in lower case; empty if absent
	Location         string // from LOCATION or the option path
	Options          []Option
	PartitionBy      []string
	Buckets          int
	BucketBy, SortBy []string
	Comment          string
	Properties       []Option
}

// ColumnDefinition is "Name Type [NOT NULL] [DEFAULT Default] [COMMENT Comment]".
type ColumnDefinition struct {
	Pos  sqlerr.Pos
	Name string
	types.Declared
	NotNull bool
	Default string // the expression as it was written
	Comment string
}

// PartitionSpec is PARTITION (...). Its columns are distinct.
type PartitionSpec []PartitionValue

// PartitionValue is "Column [= Value]". Only an INSERT may leave the value out.
type PartitionValue struct {
	Pos    sqlerr.Pos
	Column string
	Value  Expr // a Literal or a Parameter
}

// Insert is INSERT {INTO | OVERWRITE} Table [PARTITION (...) [IF NOT EXISTS]] [(Columns) | BY NAME] Query.
type Insert struct {
	Table                          Name
	Overwrite, IfNotExists, ByName bool
	Partition                      PartitionSpec
	Columns                        []string
	Query                          *Query
}

// InsertDirectory is INSERT OVERWRITE [LOCAL] DIRECTORY Path USING Format [OPTIONS (...)] Query.
type InsertDirectory struct {
	Path, Format string
	Options      []Option
	Query        *Query
}

// DropTable is DROP TABLE [IF EXISTS] Name [PURGE].
type DropTable struct {
	Name     Name
	IfExists bool
}

// Truncate is TRUNCATE TABLE Table [PARTITION (...)].
type Truncate struct {
	Table     Name
	Partition PartitionSpec
}

// AlterTable is ALTER TABLE Name Change, or ALTER VIEW.
type AlterTable struct {
	Name   Name
	View   bool
	Change Change
}

// Change is what an ALTER command does.
type Change interface{ change() }

// Rename is RENAME TO To.
type Rename struct{ To Name }

// SetProperties is SET TBLPROPERTIES (Set) or UNSET TBLPROPERTIES (Unset).
type SetProperties struct {
	Set   []Option
	Unset []string
}

// SetComment is COMMENT ON ... IS Comment. NULL is the empty comment.
type SetComment struct{ Comment string }

// SetLocation is SET LOCATION Location.
type SetLocation struct{ Location string }

// SetQuery is the AS Query of ALTER VIEW. Text is the query as it was written.
type SetQuery struct {
	Query *Query
	Text  string
}

// AddColumns is ADD COLUMNS (Columns).
type AddColumns struct{ Columns []ColumnDefinition }

// AlterColumn is ALTER COLUMN Name with one change. What is nil stays, and an empty Default drops it.
type AlterColumn struct {
	Pos              sqlerr.Pos
	Name             string
	Type             *types.Declared
	Comment, Default *string
	DropNotNull      bool
}

// AddPartitions is ADD [IF NOT EXISTS] PARTITION (...) ....
type AddPartitions struct {
	IfNotExists bool
	Partitions  []PartitionSpec
}

// DropPartitions is DROP [IF EXISTS] PARTITION (...), ....
type DropPartitions struct {
	IfExists   bool
	Partitions []PartitionSpec
}

// RenamePartition is PARTITION (From) RENAME TO PARTITION (To).
type RenamePartition struct{ From, To PartitionSpec }

// RecoverPartitions is RECOVER PARTITIONS or MSCK REPAIR TABLE, which may also drop those that have no files.
type RecoverPartitions struct{ Add, Drop bool }

// ShowColumns is SHOW COLUMNS IN Table.
type ShowColumns struct{ Table Name }

// ShowPartitions is SHOW PARTITIONS Table [PARTITION (...)].
type ShowPartitions struct {
	Table     Name
	Partition PartitionSpec
}

// ShowProperties is SHOW TBLPROPERTIES Table [(Key)].
type ShowProperties struct {
	Table Name
	Key   string
}

// ShowCreateTable is SHOW CREATE TABLE Table.
type ShowCreateTable struct{ Table Name }

// DescribeColumn is DESCRIBE [TABLE] [EXTENDED] Table Column.
type DescribeColumn struct {
	Table, Column Name
	Extended      bool
}

// Analyze is ANALYZE TABLE Table COMPUTE STATISTICS [NOSCAN | FOR COLUMNS Columns | FOR ALL COLUMNS].
// With AllTables it is ANALYZE TABLES [IN Name].
type Analyze struct {
	Name                          Name
	AllTables, NoScan, AllColumns bool
	Columns                       []string
}

// Refresh is REFRESH TABLE Table or, if that has no parts, REFRESH of a path.
type Refresh struct{ Table Name }

func (*CreateTable) statement()     {}
func (*Insert) statement()          {}
func (*InsertDirectory) statement() {}
func (*DropTable) statement()       {}
func (*Truncate) statement()        {}
func (*AlterTable) statement()      {}
func (*ShowColumns) statement()     {}
func (*ShowPartitions) statement()  {}
func (*ShowProperties) statement()  {}
func (*ShowCreateTable) statement() {}
func (*DescribeColumn) statement()  {}
func (*Analyze) statement()         {}
func (*Refresh) statement()         {}

func (Rename) change()            {}
func (SetProperties) change()     {}
func (SetComment) change()        {}
func (SetLocation) change()       {}
func (SetQuery) change()          {}
func (AddColumns) change()        {}
func (AlterColumn) change()       {}
func (AddPartitions) change()     {}
func (DropPartitions) change()    {}
func (RenamePartition) change()   {}
func (RecoverPartitions) change() {}
