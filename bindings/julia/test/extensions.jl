# The real packages come first on the load path, so an environment that has them tests against them.
push!(LOAD_PATH, joinpath(@__DIR__, "stand_ins"))
using CategoricalArrays: categorical
using DataFrames: DataFrame, groupby
import StatsAPI
import Tables

"A table that has no properties to fall back on."
struct Opaque end
Tables.istable(::Type{Opaque}) = true
Tables.columns(::Opaque) = TRIAL

"A table that is also a vector, as `eachrow` of a data frame is."
struct Rows <: AbstractVector{Any} end
Base.size(::Rows) = (10,)
Tables.istable(::Type{Rows}) = true
Tables.columns(::Rows) = TRIAL

result = auc(Opaque(); OUTCOME..., markers=[:score, :flipped], at=6.5, covariance=true)

@testset "Tables" begin
    @test Tables.istable(result) && Tables.columnaccess(typeof(result))
    @test Tables.columns(result).estimate ≈ [AUC, 1 - AUC]
    @test collect(Tables.schema(result).names) == collect(keys(Tables.columns(result)))
    @test collect(Tables.schema(result).types)[1:2] == [String, Float64]
    @test Tables.getcolumn(result, 1) == Tables.getcolumn(result, :marker) == ["score", "flipped"]
    risks(; keywords...) = SurvROC.predict(TRIAL; OUTCOME..., markers=[:score, :site], at=6.5, keywords...).risk
    @test risks(; new_data=Rows()) ≈ risks()
end

@testset "StatsAPI" begin
    @test StatsAPI.coef(result) == result.estimate
    @test StatsAPI.coefnames(result) == ["score, horizon=6.5", "flipped, horizon=6.5"]
    @test StatsAPI.confint(result)[2, :] == StatsAPI.confint(result; level=0.95)[2, :] == [result.lower[2], result.upper[2]]
    @test_throws "run the analysis with level=0.9" StatsAPI.confint(result; level=0.9)
    @test StatsAPI.vcov(result) ≈ StatsAPI.stderror(result)[1]^2 * [1 -1; -1 1]
    @test size(StatsAPI.confint(part(study(:auc; markers=:age, at=5, group_by=:centre), :pooled))) == (1, 2)
    @test StatsAPI.nobs(result) == 10
    model = SurvROC.coefficients(TRIAL; OUTCOME..., markers=:score)
    @test StatsAPI.coefnames(model) == ["score"] && StatsAPI.pvalue(model) == model.p_value
end

@testset "CategoricalArrays" begin
    @test estimate(auc(TIME, categorical(STATUS), categorical(SCORE); at=6.5)) == AUC
    gappy = replace(SCORE, 0.9 => missing)
    @test auc(TIME, STATUS, categorical(gappy); at=6.5, missing=:drop).estimate ==
          auc(TIME, STATUS, gappy; at=6.5, missing=:drop).estimate
    grade = ["low", "high", "mid", "high", "low", "mid", "low", "mid", "high", "low"]
    ordered = categorical(grade; levels=["low", "unused", "mid", "high"])
    alphabetical = SurvROC.survival(TIME, STATUS; at=4, strata=grade)
    for curves in (SurvROC.survival(TIME, STATUS; at=4, strata=ordered), SurvROC.survival(TIME, STATUS; at=4, group_by=ordered))
        @test curves.stratum == ["low", "mid", "high"]
        @test curves.estimate == alphabetical.estimate[[2, 3, 1]]
    end
    stage = categorical(repeat([1, 2], 5); levels=[2, 1])
    @test SurvROC.survival(TIME, STATUS; at=4, strata=stage).stratum == SurvROC.survival(TIME, STATUS; at=4, group_by=stage).stratum == ["2", "1"]
    fit(grade) = study(:coefficients, (; STUDY..., grade); markers=[:age, :grade])
    graded = categorical(STUDY.grade; levels=["mid", "low", "high"])
    @test StatsAPI.coefnames(fit(graded)) == ["age", "grade=low", "grade=high"]
    codes = repeat([2, 3, 1], 80)
    @test fit(categorical(codes)).estimate ≈ fit(graded).estimate
    @test fit(categorical(codes; levels=[3, 2, 1])).estimate ≈ fit(STUDY.grade).estimate
    gain(grade) = study(:internal_validation, (; STUDY..., grade); markers=:age, old_model=:grade, at=5, replicates=5).apparent
    @test gain(categorical(codes))[1:3] ≈ gain(graded)[1:3]
    risks(grade; keywords...) = study(:predict, (; STUDY..., grade); markers=:grade, at=5, keywords...).risk
    @test risks(graded; new_data=(grade=["high", "low"],)) ≈ risks(STUDY.grade)[[2, 1]]
    @test risks(categorical(codes; levels=[3, 2, 1]); new_data=(grade=[3, 2],)) ≈ risks(STUDY.grade)[[2, 1]]
end

@testset "DataFrames" begin
    grouped(table, names; keywords...) = study(:auc, groupby(DataFrame(table), names; keywords...); markers=:age, at=5)
    by_centre = study(:auc; markers=:age, at=5, group_by=:centre)
    @test isequal(NamedTuple(grouped(STUDY, [:centre])), NamedTuple(by_centre))
    gappy = (; STUDY..., centre=replace(STUDY.centre, "Bern" => missing))
    @test grouped(gappy, [:centre]; skipmissing=true).estimate == by_centre.estimate[2:4]
    @test refusal(() -> grouped(gappy, [:centre])).kind == :data
    crossed = grouped(STUDY, [:centre, :grade])
    cell = rows_of(STUDY, (STUDY.centre .== "Cork") .& (STUDY.grade .== "mid"))
    @test crossed.estimate[crossed.stratum .== "Cork, mid"] == study(:auc, cell; markers=:age, at=5).estimate
    risks(; keywords...) = study(:predict, groupby(DataFrame(STUDY), [:centre, :grade]); markers=:age, at=5, keywords...).risk
    @test risks(; new_data=rows_of(STUDY, [200, 3])) ≈ risks()[[200, 3]]
    @test_throws "grouped already" study(:auc, groupby(DataFrame(STUDY), [:centre]); markers=:age, at=5, group_by=:grade)
end
